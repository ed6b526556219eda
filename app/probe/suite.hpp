#pragma once

#include <functional>

#include "report.hpp"

namespace probe {

struct SuiteOptions {
  bool quick = false;
  bool use_busy = false;
  std::function<void(double share_done, const std::string& doing)> progress = [](double, const std::string&) {};
};

/// Sweeps every test on the first free GPU. The others get the largest sizes alone, which is enough to find a slow one.
void run_gpu_suite(Gpus& gpus, const SuiteOptions& options, Report& report);
/// Records each GPU test as skipped.
void skip_gpu_suite(const std::string& reason, Report& report);
void run_host_suite(Device& host, const SuiteOptions& options, Report& report);

}  // namespace probe
