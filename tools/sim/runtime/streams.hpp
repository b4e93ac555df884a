// Streams and events. They hold no work, since all is done at once; they hold what is known to have finished.
#pragma once

#include <memory>

#include "api_call.hpp"

namespace gpulab::sim {

// Does the work. `finished` is all that a GPU would be sure to have finished before it.
using Task = std::function<void(const Work& work, const Clock& finished)>;

// For each stream of a capture, how many of the graph's nodes there were after its latest one that we depend on.
using Dependencies = std::vector<std::size_t>;

struct Node {
  Work call;
  Task task;
  unsigned branch;  // which of the capture's streams it was queued in
  Dependencies after;
};

struct Capture {
  std::vector<Node> nodes;
  std::vector<CUstream_st*> branches;  // the first began the capture
  bool is_invalid = false;
};

}  // namespace gpulab::sim

struct CUstream_st {
  unsigned id = 0;
  int device = 0;
  bool is_default = false;
  bool is_blocking = true;  // it takes turns with the default stream
  gpulab::sim::Clock queued{};

  std::shared_ptr<gpulab::sim::Capture> capture{};
  gpulab::sim::Dependencies after{};
};

namespace gpulab::sim {

using Stream = CUstream_st;

// Rejects a handle that was never created, or has been destroyed.
Stream& stream_of(cudaStream_t handle, const Work& call);
unsigned new_stream_id();

// Runs the task, or adds it to the graph that is being captured.
void queue(Stream& stream, const Work& call, const Task& task);
// The same in two halves, for work that keeps its own order.
void join_implicit_waits(Stream& stream);
void publish_queued_work(const Stream& stream);

void wait_for_stream(Stream& stream);
void wait_for_device(int device);

// Every stream that is being captured.
std::vector<Stream*> capturing_streams();
// Waiting and allocating cannot be part of a graph, and spoil its capture.
void refuse_while_capturing();

}  // namespace gpulab::sim
