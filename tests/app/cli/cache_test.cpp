#include <cstdlib>

#include "tests/support/program.hpp"

namespace rackcast::test {
namespace {

/// Runs the program with a cache folder of the test's own.
struct PrivateCache {
  [[nodiscard]] Finished run(std::vector<std::string> arguments) const {
    return Running(std::move(arguments), [this](const char*) { ::setenv("XDG_CACHE_HOME", home.path().c_str(), 1); })
        .finish();
  }

  Folder home, work;
  std::string plan = write_plan_with_a_candidate();

 private:
  [[nodiscard]] std::string write_plan_with_a_candidate() const {
    work.write("jobs.csv", "submit_h,runtime_h,gpus\n0,1,8\n1,2,8\n30,1,4\n");
    return work.write("plan.json", R"({"format": "rackcast-plan/1", "workload": {"trace": "jobs.csv"},
        "candidates": [{"name": "one", "nodes": [{"gpu": "H100-SXM", "gpus_per_node": 8, "count": 1}]}]})");
  }
};

}  // namespace

TEST_CASE_METHOD(PrivateCache, "the user's cache is used only on request, is private, and changes no output") {
  const Finished plain = run({"compare", plan, "--json"});
  CHECK(std::filesystem::is_empty(home.path()));
  for (int launch = 0; launch < 2; ++launch) {
    const Finished cached = run({"compare", plan, "--json", "--user-cache"});
    CHECK(cached.out == plain.out);
    CHECK(cached.err == plain.err);
  }
  CHECK(std::filesystem::status(home.path() / "rackcast").permissions() == std::filesystem::perms::owner_all);
  const std::vector<std::string> watched{"compare", plan, "--json", "--user-cache", "--messages=json"};
  CHECK_THAT(run(watched).err, Contains(R"("percent":100)") && !Contains(R"("stage":"read")"));

  work.write("jobs.csv", "submit_h,runtime_h,gpus\n0,1,8\n1,3,8\n30,1,4\n");
  CHECK(run(watched).out == run({"compare", plan, "--json"}).out);
  CHECK_THAT(run({"cache"}).out, Contains("in 4 files"));
  CHECK_THAT(run({"cache", "--clear"}).out, Contains("is empty"));
  CHECK(run({"cache", "no-such-folder"}).status == 2);
}

TEST_CASE_METHOD(PrivateCache, "a user's cache that cannot be created costs only a warning") {
  home.write("rackcast", "a file in the folder's place");
  const Finished finished = run({"compare", plan, "--user-cache"});
  CHECK(finished.status == 0);
  CHECK_THAT(finished.err, Contains("without a cache"));
}

}  // namespace rackcast::test
