// The calls that GCC makes for OpenMP's directives. A directive that needs another does not link, and is refused.
#include "team.hpp"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace gpulab::watcher {
namespace {

unsigned wanted_threads = 4;
std::uint64_t phase = 0;

struct Team {
  explicit Team(unsigned size) : has_ended(size) {}

  unsigned size() const { return static_cast<unsigned>(has_ended.size()); }

  void wait_for_turn(unsigned thread) {
    std::unique_lock lock(mutex);
    turn_has_passed.wait(lock, [&] { return turn == thread; });
  }

  void pass_turn() {
    const std::scoped_lock lock(mutex);
    for (unsigned tried = 0; tried < size(); ++tried) {
      turn = (turn + 1) % size();
      if (turn == 0) ++phase;
      if (!has_ended[turn]) break;
    }
    turn_has_passed.notify_all();
  }

  std::vector<bool> has_ended;
  unsigned turn = 0;
  std::mutex mutex;
  std::condition_variable turn_has_passed;
};

// A loop with a dynamic or guided schedule. Its chunks are dealt out in a circle, which OpenMP allows.
struct Loop {
  long start = 0;
  long end = 0;
  long step = 1;
  long chunk = 1;
  long taken = 0;
};

struct Member {
  Team* team = nullptr;  // null outside a parallel region, and in a nested one, which has one thread
  unsigned number = 0;
  Loop loop;
};

thread_local Member self;
thread_local Place place;

unsigned team_size() { return self.team == nullptr ? 1 : self.team->size(); }

void run_team(void (*body)(void*), void* data, unsigned threads, const Loop& loop) {
  if (static bool is_forked = false; is_forked) {
    const Member outer = std::exchange(self, {nullptr, 0, loop});
    body(data);
    self = outer;
  } else {
    is_forked = true;
    ++phase;
    Team team(std::clamp(threads == 0 ? wanted_threads : threads, 1U, most_threads));
    const auto take_part = [&](unsigned number) {
      self = {&team, number, loop};
      place.thread = number;
      team.wait_for_turn(number);
      body(data);
      team.has_ended[number] = true;
      team.pass_turn();
      self = {};
    };
    std::vector<std::jthread> others;
    for (unsigned number = 1; number < team.size(); ++number) others.emplace_back(take_part, number);
    take_part(0);
    others.clear();
    ++phase;
    is_forked = false;
  }
}

void barrier() {
  if (self.team == nullptr) return;
  self.team->pass_turn();
  self.team->wait_for_turn(self.number);
}

template <class Index>
bool next_chunk(Index* first, Index* end) {
  auto& [start, loop_end, step, chunk, taken] = self.loop;
  const long from = start + (taken++ * team_size() + self.number) * chunk * step;
  if (step > 0 ? from >= loop_end : from <= loop_end) return false;
  const long to = from + chunk * step;
  *first = static_cast<Index>(from);
  *end = static_cast<Index>(step > 0 ? std::min(to, loop_end) : std::max(to, loop_end));
  return true;
}

template <class Index>
bool start_loop(Index start, Index end, Index step, Index chunk, Index* first, Index* last) {
  self.loop = {static_cast<long>(start), static_cast<long>(end), static_cast<long>(step),
               std::max(static_cast<long>(chunk), 1L)};
  return next_chunk(first, last);
}

// With over 64 locks, some share a bit. That can hide a race, and never invents one.
std::map<const void*, unsigned> lock_numbers;
thread_local std::multimap<unsigned, const void*> held;

void set_held(const void* lock, bool is_held) {
  const unsigned bit = lock_numbers.try_emplace(lock, lock_numbers.size() % 64).first->second;
  if (is_held) held.emplace(bit, lock);
  if (const auto one = held.find(bit); !is_held && one != held.end()) held.erase(one);
  place.locks = 0;
  for (const auto& [number, which] : held) place.locks |= std::uint64_t{1} << number;
}

void take(const void* lock, const void* return_address) {
  count_atomic(return_address);
  set_held(lock, true);
}

const char unnamed_critical = 0;
const char atomic_fallback = 0;

}  // namespace

Place current_place() { return {place.thread, phase, place.locks}; }

using Body = void (*)(void*);
using Unsigned = unsigned long long;

#define GPULAB_SCHEDULE(name)                                                                                          \
  bool GOMP_loop_##name##_start(long start, long end, long step, long chunk, long* first, long* last) {                \
    return start_loop(start, end, step, chunk, first, last);                                                           \
  }                                                                                                                    \
  bool GOMP_loop_ull_##name##_start(bool, Unsigned start, Unsigned end, Unsigned step, Unsigned chunk,                 \
                                    Unsigned* first, Unsigned* last) {                                                 \
    return start_loop(start, end, step, chunk, first, last);                                                           \
  }                                                                                                                    \
  bool GOMP_loop_##name##_next(long* first, long* last) { return next_chunk(first, last); }                            \
  bool GOMP_loop_ull_##name##_next(Unsigned* first, Unsigned* last) { return next_chunk(first, last); }                \
  void GOMP_parallel_loop_##name(Body body, void* data, unsigned threads, long start, long end, long step, long chunk, \
                                 unsigned) {                                                                           \
    run_team(body, data, threads, {start, end, step, std::max(chunk, 1L)});                                            \
  }

extern "C" {
GPULAB_SCHEDULE(dynamic)
GPULAB_SCHEDULE(guided)
GPULAB_SCHEDULE(nonmonotonic_dynamic)
GPULAB_SCHEDULE(nonmonotonic_guided)

void GOMP_parallel(Body body, void* data, unsigned threads, unsigned) { run_team(body, data, threads, {}); }
void GOMP_barrier() { barrier(); }
void GOMP_loop_end() { barrier(); }
void GOMP_loop_end_nowait() {}
bool GOMP_single_start() { return self.number == 0; }

void GOMP_critical_start() { take(&unnamed_critical, __builtin_return_address(0)); }
void GOMP_critical_end() { set_held(&unnamed_critical, false); }
void GOMP_critical_name_start(const void* name) { take(name, __builtin_return_address(0)); }
void GOMP_critical_name_end(const void* name) { set_held(name, false); }
void GOMP_atomic_start() { take(&atomic_fallback, __builtin_return_address(0)); }
void GOMP_atomic_end() { set_held(&atomic_fallback, false); }
void omp_init_lock(const void*) {}
void omp_destroy_lock(const void*) {}
void omp_set_lock(const void* lock) { take(lock, __builtin_return_address(0)); }
void omp_unset_lock(const void* lock) { set_held(lock, false); }

int omp_get_thread_num() { return static_cast<int>(self.number); }
int omp_get_num_threads() { return static_cast<int>(team_size()); }
int omp_get_max_threads() { return static_cast<int>(wanted_threads); }
int omp_get_num_procs() { return 4; }
int omp_in_parallel() { return team_size() > 1 ? 1 : 0; }
void omp_set_num_threads(int threads) { wanted_threads = std::clamp(static_cast<unsigned>(threads), 1U, most_threads); }
void omp_set_dynamic(int) {}
double omp_get_wtime() { return 0; }
}

}  // namespace gpulab::watcher
