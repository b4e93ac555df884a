#include "harness/crash_guard.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <utility>

namespace gpulab {
namespace {

struct Crash {
  int signal;
  const char* cause;
};

constexpr std::array crashes{
    Crash{SIGSEGV, "a segmentation fault: an index out of range, a bad pointer, or a device pointer used on the host"},
    Crash{SIGBUS, "a bus error: a bad or misaligned pointer"},
    Crash{SIGFPE, "an arithmetic fault: an integer divided by zero"},
    Crash{SIGILL, "an illegal instruction: often a function that ends without returning its value"},
    Crash{SIGTRAP, "a trap: often a function that ends without returning its value"},
    Crash{SIGABRT, "an abort: a failed assertion, a damaged heap, or an exception inside a parallel region"},
};

std::atomic<const CrashGuard*> armed_guard = nullptr;

// The handler needs a stack of its own, for when the crash is that the stack ran out.
std::array<char, std::size_t{1} << 17> handler_stack;

void handle_crashes_with(void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK;
  sigfillset(&action.sa_mask);
  for (const Crash& crash : crashes) sigaction(crash.signal, &action, nullptr);
}

}  // namespace

CrashGuard::~CrashGuard() { handle_crashes_with(SIG_DFL); }

void CrashGuard::arm(const std::string& variant, std::vector<Document> documents) {
  variant_ = variant;
  documents_ = std::move(documents);
  armed_guard = this;

  stack_t stack{};
  stack.ss_sp = handler_stack.data();
  stack.ss_size = handler_stack.size();
  sigaltstack(&stack, nullptr);
  // Every time, since an OpenCL compiler may have installed handlers of its own meanwhile.
  handle_crashes_with(on_crash);
}

void CrashGuard::on_crash(int signal) {
  // Several threads often crash together. The first reports, and the others wait for it to end the process.
  const CrashGuard* guard = armed_guard.exchange(nullptr);
  while (guard == nullptr) pause();

  for (const Document& document : guard->documents_) document.file->write_in_signal_handler(document.text);
  write_all(STDERR_FILENO, "\nerror: ");
  write_all(STDERR_FILENO, guard->variant_);
  write_all(STDERR_FILENO, " crashed with ");
  for (const Crash& crash : crashes) {
    if (crash.signal == signal) write_all(STDERR_FILENO, crash.cause);
  }
  write_all(STDERR_FILENO, "\n");
  _exit(1);
}

}  // namespace gpulab
