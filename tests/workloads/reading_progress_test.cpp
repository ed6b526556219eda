#include <fmt/core.h>

#include <algorithm>

#include "tests/support/helpers.hpp"

namespace rackcast::test {

TEST_CASE("progress rises in small steps while files are read, each by its size") {
  const Folder folder;
  const bool is_json = GENERATE(false, true);
  const auto log_of = [&](int first, int jobs) {
    std::string text = is_json ? R"({"jobs":[)" : "id,submit,runtime,gpus\n";
    for (int job = first; job < first + jobs; ++job) {
      text += is_json ? fmt::format(R"({}{{"job_id":{},"time":{{"submission":{},"start":{},"end":{},"elapsed":60}}}})",
                                    job == first ? "" : ",", job, 1'700'000'000 + job, 1'700'000'000 + job,
                                    1'700'000'060 + job)
                      : fmt::format("{0},{0},60,1\n", job);
    }
    return folder.write(fmt::format("from-{}", first), is_json ? text + "]}" : text);
  };
  std::vector<double> shares{0};
  const Trace trace =
      read_trace({log_of(1000, 500), log_of(2000, 1500)}, {}, [&](double share) { shares.push_back(share); });
  CHECK(trace.jobs.size() == 2000);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.back() == 1);
  CHECK(std::ranges::adjacent_find(shares, [](double before, double after) { return after - before > 0.1; }) ==
        shares.end());
}

}  // namespace rackcast::test
