#pragma once

#include "tests/support/driver.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {

/// The real window, offscreen, against the real rackcast program.
struct Session : Driver {
  /// Two days of one 8-GPU job an hour, each of which waited a minute.
  QString write_plan() const {
    std::string jobs = "submit_h,wait,runtime_h,gpus\n";
    for (int hour = 0; hour < 48; ++hour) jobs += std::to_string(hour) + ",60,0.5,8\n";
    folder.write("jobs.csv", jobs);
    return folder
        .write("plan.json", R"({"format": "rackcast-plan/1", "workload": {"trace": "jobs.csv"}, "candidates": [
        {"name": "<b>R&D</b>", "nodes": [{"gpu": "H100-SXM", "gpus_per_node": 8, "count": 2}]}]})")
        .c_str();
  }
  [[nodiscard]] QString path_of(const char* name) const { return (folder.path() / name).c_str(); }

  Folder folder;
};

}  // namespace rackcast::test
