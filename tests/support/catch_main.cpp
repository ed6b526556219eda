#include <pthread.h>

#include <csignal>

#if RACKCAST_CATCH2_MAJOR >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

// NOLINTNEXTLINE(bugprone-exception-escape): a runner that cannot start should abort.
int main(int argc, char** argv) {
  // Some tests make a forked child crash. It must not inherit Catch2's handlers, which would report a failed test.
  pthread_atfork(nullptr, nullptr, [] {
    for (const int signal : {SIGABRT, SIGFPE, SIGILL, SIGINT, SIGSEGV, SIGTERM}) std::signal(signal, SIG_DFL);
  });
  return Catch::Session().run(argc, argv);
}
