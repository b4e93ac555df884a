// The estimated timeline: when the host makes each call, and when the device does the work. All times are in seconds
// from the program's start. The host's clock moves only in CUDA's calls, so it is the same on every machine.
#pragma once

#include "memory/region.hpp"
#include "span.hpp"

namespace gpulab::sim {

// What one piece of work takes.
struct Cost {
  Engine engine = Engine::none;
  double seconds = 0;
  double exclusive_seconds = 0;  // for which nothing else can have its engine
  std::size_t bytes = 0;
  bool holds_host = false;  // the call returns only when the work is done
};

// One end of a copy. The region is null for the host's pageable memory.
struct CopyEnd {
  Region* region;
  Range range;
};

Cost cost_of_copy(CopyEnd to, CopyEnd from, std::size_t bytes);
Cost cost_of_fill(CopyEnd to, std::size_t bytes);
// A library's routine is taken to come close to the roofline.
Cost cost_of_routine(double bytes, double multiply_adds, double lanes);
// Of the bytes that a kernel has touched in managed memory. 0 if they were on the device.
double seconds_to_fault_in(Region& region, Range touched);
// The host has touched managed memory that is on the device. Its first few pages come alone, and then all the rest.
void fault_to_host(Region& region, std::size_t bytes);
Cost cost_of_prefetch(Region& region, std::size_t bytes, bool is_to_host);

double host_seconds();
// When the host has made its calls so far, and every device has done their work.
double seconds_until_idle();
// The time with a kernel running, plus that with a copy in, plus that with a copy out.
double seconds_of_all_engines();
void spend_on_host(double seconds);
// The host waits for work that ends then.
void wait_until(double end);

struct Period {
  double start;
  double end;
};

// A call of the host's queues the work, which can start when the work before it is `ready`.
Period schedule_call(int device, const Cost& cost, double ready);
// A graph's node needs no call, and starts sooner after the one before it.
Period schedule_node(int device, Cost cost, double ready);

}  // namespace gpulab::sim
