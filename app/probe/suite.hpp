#pragma once

#include <functional>

#include "report.hpp"

namespace probe {

struct SuiteOptions {
  bool quick = false;
  bool use_busy = false;
  std::function<void(double share_done, const std::string& doing)> progress = [](double, const std::string&) {};
};

/// Runs the GPU benchmarks and adds them to `report`. The first free GPU gets every test at every size. The others get
/// a few tests at one large size, which is enough to find a slow GPU.
void run_gpu_suite(Gpus& gpus, const SuiteOptions& options, Report& report);
/// Records each GPU test as skipped.
void skip_gpu_suite(const std::string& reason, Report& report);
/// Runs the CPU, memory and storage benchmarks and adds them to `report`.
void run_host_suite(Device& host, const SuiteOptions& options, Report& report);

}  // namespace probe
