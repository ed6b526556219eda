#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "hardware_db/support/input_error.hpp"
#include "tests/support/program.hpp"

namespace rackcast::test {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t files_in(const Folder& folder) {
  return std::distance(fs::recursive_directory_iterator(folder.path()), fs::recursive_directory_iterator());
}

constexpr int kNoFilter = 77;

/// From here on, the kernel kills a process that opens a socket, changes a file, or runs any program but this one.
void forbid_side_effects(const char* program) {
  std::vector<sock_filter> rules;
  const auto load = [&](std::size_t offset) {
    rules.push_back({BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<__u32>(offset)});
  };
  const auto jump = [&](int test, std::uint64_t value, __u8 if_so, __u8 if_not) {
    rules.push_back({static_cast<__u16>(BPF_JMP | test | BPF_K), if_so, if_not, static_cast<__u32>(value)});
  };
  const auto answer = [&](__u32 verdict) { rules.push_back({BPF_RET | BPF_K, 0, 0, verdict}); };
  std::vector<int> calls{SYS_socket, SYS_connect, SYS_execveat, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_truncate};
#ifdef SYS_mkdir
  calls.insert(calls.end(), {SYS_mkdir, SYS_unlink, SYS_rename, SYS_creat});
#endif
  load(offsetof(seccomp_data, nr));
  for (const int call : calls) {
    jump(BPF_JEQ, static_cast<std::uint64_t>(call), 0, 1);
    answer(SECCOMP_RET_TRAP);
  }
  jump(BPF_JEQ, SYS_execve, 0, 2);
  load(offsetof(seccomp_data, args[0]));
  jump(BPF_JEQ, reinterpret_cast<std::uintptr_t>(program), 4, 3);
  jump(BPF_JEQ, SYS_openat, 0, 3);
  load(offsetof(seccomp_data, args[2]));
  jump(BPF_JSET, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC, 0, 1);
  answer(SECCOMP_RET_TRAP);
  answer(SECCOMP_RET_ALLOW);
  const sock_fprog filter{static_cast<__u16>(rules.size()), rules.data()};
  if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
    ::_exit(kNoFilter);
}

}  // namespace

TEST_CASE("a disk that fills up leaves the earlier file whole, and nothing beside it") {
  const Folder folder;
  const std::string plan = folder.write("plan.json", rackcast({"example"}).out);
  const std::string before = read_file(plan);
  const Finished full = Running({"catalog", "keep", plan}, [](const char*) {
                          const rlimit room{1000, 1000};
                          ::setrlimit(RLIMIT_FSIZE, &room);
                        }).finish();
  CHECK(full.status == 1);
  CHECK_THAT(full.err, Contains("plan.json: cannot be written") && Contains("Make room"));
  CHECK(read_file(plan) == before);
  CHECK(files_in(folder) == 1);
}

TEST_CASE("output that cannot be written is a failure, however short it is") {
  const auto arguments = GENERATE(std::vector<std::string>{"--version"}, std::vector<std::string>{"schema"});
  const Finished full = Running(arguments, [](const char*) {
                          if (const int disk = ::open("/dev/full", O_WRONLY); disk >= 0) ::dup2(disk, STDOUT_FILENO);
                        }).finish();
  CHECK(full.status == 1);
  CHECK_THAT(full.err, Contains("disk has room"));
}

TEST_CASE("a read-only file or folder is left alone") {
  const Folder folder;
  const fs::path plan = folder.write("plan.json", "saved");
  const bool locks_folder = GENERATE(true, false);
  fs::permissions(plan, fs::perms(locks_folder ? 0666 : 0444));
  fs::permissions(folder.path(), fs::perms(locks_folder ? 0555 : 0777));
  os::Worker user([&](int pipe) {
    constexpr int kNobody = 65534;
    if (::geteuid() == 0 && ::setuid(kNobody) != 0) return 1;  // nothing is read-only to root
    try {
      write_file(plan, "new");
    } catch (const InputError& error) {
      return write_all(pipe, error.what()) ? 0 : 1;
    }
    return 0;
  });
  std::string message;
  while (user.read_into(message)) {
  }
  fs::permissions(folder.path(), fs::perms::owner_all);
  CHECK_THAT(message, Contains("plan.json: cannot be written") && Contains("read-only"));
  CHECK(read_file(plan) == "saved");
}

TEST_CASE("a place that cannot be written to is refused before the work starts") {
  const Finished refused = rackcast({"optimize", "--progress", "--out", "/no/such/folder/designs.json"});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains("Its folder is not there") && !Contains("progress"));
}

TEST_CASE("Ctrl-C says so, keeps the earlier output, and leaves no process behind") {
  const auto [signal, to_group] = GENERATE(table<int, bool>({{SIGINT, true}, {SIGTERM, false}, {SIGKILL, false}}));
  const Folder folder;
  const std::string out = folder.write("sweep.csv", "earlier");
  Running sweep({"sweep", "--example", "small-firm", "--set", "workload.seed=1..5000", "--out", out});
  REQUIRE(eventually([&] { return sweep.family().size() > 2; }));
  ::kill(to_group ? -sweep.id() : sweep.id(), signal);
  const Finished stopped = sweep.finish();
  CHECK(stopped.signal == signal);
  CHECK(stopped.err == (signal == SIGKILL ? "" : "rackcast: stopped. No file is left half written.\n"));
  CHECK(eventually([&] { return sweep.family().empty(); }));
  CHECK(read_file(out) == "earlier");
  CHECK(files_in(folder) == 1);
}

TEST_CASE("a killed worker ends a command with a message, and with no figures made up") {
  const std::string command = GENERATE("compare", "optimize", "hybrid");
  // LeakSanitizer starts a process at the end, and would wait for ever if that were killed too.
  Running run({command, "--json"}, [](const char*) { ::setenv("ASAN_OPTIONS", "detect_leaks=0", 1); });
  REQUIRE(eventually([&] {
    const std::vector<int> family = run.family();
    for (const int member : family) {
      if (member != run.id()) ::kill(member, SIGKILL);
    }
    return family.empty();
  }));
  const Finished failed = run.finish();
  CHECK(failed.status == 1);
  CHECK_THAT(failed.err, Contains("stopped by signal 9") && Contains("Run it again"));
}

TEST_CASE("someone else's plan runs nothing, writes nothing and opens no socket") {
  const Folder folder;
  const std::string trap = "$(touch made); `touch made` |touch made";
  folder.write(trap, "submit,runtime,gpus,wait\n0,60,1,0\n90000,60,1,0\n");
  folder.write("site/slurm.conf", "NodeName=n1 Gres=gpu:8\nPrologSlurmctld=/bin/true\nSlurmctldLogFile=made\n");
  const std::string plan = folder.write("plan.json",
                                        R"({"format": "rackcast-plan/1", "$schema": "http://localhost/schema",
      "workload": {"trace": ")" + trap + R"("}, "scheduler": {"slurm": "site"},
      "candidates": [{"name": ")" + trap + R"(", "nodes": [{"gpu": "L40S", "gpus_per_node": 4, "count": 2}]}]})");
  const Finished compared = Running({"compare", plan, "--details"}, forbid_side_effects).finish();
  if (compared.status == kNoFilter) {
    std::cout << "SKIPPED: this kernel has no seccomp filters\n";
    return;
  }
  CHECK(compared.status == 0);
  CHECK_THAT(compared.out, Contains(trap));
  CHECK(Running({"replay", "--plan", plan}, forbid_side_effects).finish().status == 0);
  // The filter does bite.
  CHECK(Running({"schema", "--out", folder.path() / "made"}, forbid_side_effects).finish().signal == SIGSYS);
}

}  // namespace rackcast::test
