#include "suite.hpp"

#include <algorithm>
#include <cmath>
#include <future>

namespace probe {
namespace {

using Sizes = std::vector<std::int64_t>;

constexpr std::int64_t kLoadOrder = 8192;
constexpr std::int64_t kLargeTransfer = 256 * kMiB;
constexpr double kGpuShare = 0.85;  // of the progress bar

/// One test at growing sizes.
struct Sweep {
  Task task;
  Sizes sizes;
  Pace pace;
};

Pace pace_for(const SuiteOptions& options, double rest_ratio = 0) {
  return options.quick ? Pace{0.006, 0.002, 0.03, 0.01, 5, rest_ratio} : Pace{0.02, 0.002, 0.15, 0.002, 15, rest_ratio};
}

/// BF16 came with compute capability 8.
std::string tensor_format(const GpuInfo& gpu) { return std::stod(gpu.compute_capability) < 8 ? "fp16" : "bf16"; }

std::vector<Sweep> sweeps_of(const GpuInfo& gpu, bool whole, const SuiteOptions& options) {
  const Pace plain = pace_for(options);
  const Pace rested = pace_for(options, 3);
  const auto on = [&](const char* test, const std::string& variant) { return Task{test, variant, 0, gpu.index}; };
  if (!whole) {
    return {{on("matmul", tensor_format(gpu)), {kLoadOrder}, rested},
            {on("memory", "copy"), {kGiB}, plain},
            {on("transfer", "to-gpu"), {kLargeTransfer}, plain},
            {on("transfer", "from-gpu"), {kLargeTransfer}, plain}};
  }
  const Sizes orders = options.quick ? Sizes{512, 1024, 2048, 4096, 8192}
                                     : Sizes{256, 512, 1024, 1536, 2048, 3072, 4096, 6144, 8192, 12288};
  const Sizes transfers{4 * kKiB, 64 * kKiB, kMiB, 4 * kMiB, 16 * kMiB, 64 * kMiB, kLargeTransfer};
  std::vector<Sweep> sweeps{
      {on("launch", ""), {0}, plain},
      {on("memory", "copy"), {256 * kKiB, kMiB, 4 * kMiB, 16 * kMiB, 64 * kMiB, 256 * kMiB, kGiB}, plain},
      {on("memory", "read"), {kGiB}, plain},
      {on("transfer", "to-gpu"), transfers, plain},
      {on("transfer", "from-gpu"), transfers, plain}};
  for (const char* format : {"fp64", "fp32"}) sweeps.push_back({on("arithmetic", format), {0}, rested});
  for (const char* format : {"fp64", "fp32", "tf32", "fp16", "bf16", "fp8"})
    sweeps.push_back({on("matmul", format), orders, rested});
  sweeps.push_back({on("block", tensor_format(gpu)), {1024, 2048, 4096, 8192}, rested});
  return sweeps;
}

std::vector<Sweep> link_sweeps(const std::vector<GpuInfo>& gpus, const SuiteOptions& options) {
  const Sizes sizes{4 * kKiB, 64 * kKiB, kMiB, 4 * kMiB, 16 * kMiB, 64 * kMiB, kLargeTransfer};
  std::vector<Sweep> sweeps;
  Task all{"all-reduce", "", 0, gpus.front().index};
  for (const GpuInfo& from : gpus) {
    if (from.index != gpus.front().index) all.peers.push_back(from.index);
    for (const GpuInfo& to : gpus) {
      if (from.index == to.index || (options.quick && to.index < from.index)) continue;
      sweeps.push_back(
          {{"peer", "", 0, from.index, {to.index}}, sweeps.empty() ? sizes : Sizes{kLargeTransfer}, pace_for(options)});
    }
  }
  sweeps.push_back({all, sizes, pace_for(options)});
  sweeps.back().sizes.push_back(kGiB);
  return sweeps;
}

/// Measures each size in turn. Stops at the first that cannot run or would take too long, as FP64 does on most cards.
void run_sweep(Device& device, const Sweep& sweep, Report& report) {
  Task task = sweep.task;
  double last_s = 0;
  for (const std::int64_t size : sweep.sizes) {
    const double growth = task.size > 0 ? static_cast<double>(size) / static_cast<double>(task.size) : 0;
    task.size = size;
    if (task.test == "matmul" && last_s * std::pow(growth, 3) > sweep.pace.budget_s) {
      report.measurements.push_back({task, Measurement::Status::kSkipped, "this size and larger would take too long"});
      return;
    }
    report.measurements.push_back(measure(device, task, sweep.pace));
    if (!report.measurements.back().ok()) return;
    last_s = report.measurements.back().timing.median_s;
  }
}

/// Combines readings into the median of each sensor, and every throttling reason that was seen.
Sensors typical(const std::vector<Sensors>& readings) {
  Sensors result;
  for (const auto sensor : {&Sensors::power_w, &Sensors::sm_mhz, &Sensors::memory_mhz, &Sensors::temperature_c,
                            &Sensors::pcie_gen, &Sensors::pcie_width}) {
    std::vector<double> values;
    for (const Sensors& reading : readings) {
      if (const auto value = reading.*sensor) values.push_back(*value);
    }
    // Use an odd count, so that the median is a real reading and never, say, a link width of 12.
    if (!values.empty() && values.size() % 2 == 0) values.erase(values.begin());
    if (!values.empty()) result.*sensor = median(values);
  }
  for (const Sensors& reading : readings)
    result.throttling.insert(result.throttling.end(), reading.throttling.begin(), reading.throttling.end());
  std::sort(result.throttling.begin(), result.throttling.end());
  result.throttling.erase(std::unique(result.throttling.begin(), result.throttling.end()), result.throttling.end());
  return result;
}

struct Load {
  Measurement measurement;
  std::vector<Sensors> readings;
  std::string why_no_readings;
};

/// Runs a task continuously. Only the second half is measured: by then the GPU has reached its power and thermal
/// limits, and the power sensor, which averages over a second, has caught up.
Load sustain(Gpus& gpus, const Task& task, int gpu, double seconds) {
  Load load;
  try {
    const std::unique_ptr<Work> work = gpus.prepare(task);
    const int repeats = warm_up(*work, {seconds / 2, 0.1});
    std::vector<double> samples;
    for (double spent = 0; spent < seconds / 2;) {
      const double taken = work->run(repeats);
      spent += std::max(taken, 0.01);
      samples.push_back(taken / repeats);
      try {
        load.readings.push_back(gpus.sense(gpu));
      } catch (const Skip& skip) {
        load.why_no_readings = skip.what();
      }
    }
    work->verify();
    load.measurement = {task, Measurement::Status::kOk, "", work->efforts(), summarise(samples, 0.01)};
  } catch (const std::exception&) {
    load.measurement = not_measured(task);
  }
  load.measurement.task.test = "sustained-" + task.test;
  return load;
}

/// Loads all free GPUs at once, to test the node's cooling and power supplies.
void load_gpus(Gpus& gpus, const std::vector<GpuInfo>& free, const SuiteOptions& options, Report& report) {
  std::vector<std::future<Load>> loads(free.size());
  std::transform(free.begin(), free.end(), loads.begin(), [&](const GpuInfo& gpu) {
    return std::async(std::launch::async, sustain, std::ref(gpus),
                      Task{"matmul", tensor_format(gpu), kLoadOrder, gpu.index}, gpu.index, options.quick ? 3 : 40);
  });
  for (std::size_t i = 0; i < free.size(); ++i) {
    const Load load = loads[i].get();
    report.measurements.push_back(load.measurement);
    if (!load.why_no_readings.empty())
      report.measurements.push_back(
          {{"sensors", "", 0, free[i].index}, Measurement::Status::kSkipped, load.why_no_readings});
    for (GpuInfo& gpu : report.gpus) {
      if (gpu.index == free[i].index && !load.readings.empty()) gpu.loaded = typical(load.readings);
    }
  }
}

}  // namespace

void skip_gpu_suite(const std::string& reason, Report& report) {
  for (const char* test : {"launch", "memory", "transfer", "arithmetic", "matmul", "block", "peer", "all-reduce",
                           "sustained-matmul", "sustained-block", "sensors"})
    report.measurements.push_back({{test}, Measurement::Status::kSkipped, reason});
}

void run_gpu_suite(Gpus& gpus, const SuiteOptions& options, Report& report) {
  report.gpus = gpus.list();
  std::vector<GpuInfo> free;
  for (const GpuInfo& gpu : report.gpus) {
    if (gpu.busy.empty() || options.use_busy) {
      free.push_back(gpu);
    } else {
      report.measurements.push_back({{"all", "", 0, gpu.index},
                                     Measurement::Status::kSkipped,
                                     "it is busy: " + gpu.busy + ". Drain the node, or add --use-busy"});
    }
  }
  if (free.empty()) return skip_gpu_suite("no GPU is free", report);

  std::vector<Sweep> sweeps;
  const auto add = [&](const std::vector<Sweep>& more) { sweeps.insert(sweeps.end(), more.begin(), more.end()); };
  for (const GpuInfo& gpu : free) add(sweeps_of(gpu, sweeps.empty(), options));
  if (free.size() > 1) add(link_sweeps(free, options));
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    options.progress(kGpuShare / 2 * static_cast<double>(i) / static_cast<double>(sweeps.size()),
                     title_of(sweeps[i].task));
    run_sweep(gpus, sweeps[i], report);
  }
  if (free.size() == 1) {
    for (const char* test : {"peer", "all-reduce"})
      report.measurements.push_back({{test}, Measurement::Status::kSkipped, "it needs two free GPUs"});
  }

  options.progress(kGpuShare / 2, "every GPU under full load");
  load_gpus(gpus, free, options, report);
  const Task block{"block", tensor_format(free.front()), 4096, free.front().index};
  options.progress(kGpuShare * 0.9, title_of(block) + ", sustained");
  report.measurements.push_back(sustain(gpus, block, free.front().index, options.quick ? 1.5 : 8).measurement);
  for (const auto& [name, version] : gpus.versions()) report.versions[name] = version;
}

void run_host_suite(Device& host, const SuiteOptions& options, Report& report) {
  const Pace pace = options.quick ? Pace{0.05, 0.03, 0.2, 0.02, 5} : Pace{0.4, 0.1, 3, 0.005, 10};
  const std::int64_t file = options.quick ? 256 * kMiB : 2 * kGiB;
  const std::vector<Task> tasks{{"host-matmul", "fp64"},
                                {"host-matmul", "fp32"},
                                {"host-memory", "triad"},
                                {"storage", "write", file},
                                {"storage", "read", file}};
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const double from = report.gpus.empty() ? 0 : kGpuShare;
    options.progress(from + (1 - from) * static_cast<double>(i) / static_cast<double>(tasks.size()),
                     title_of(tasks[i]));
    report.measurements.push_back(measure(host, tasks[i], pace));
  }
}

}  // namespace probe
