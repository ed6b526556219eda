#pragma once

#include <cmath>

#include "app/probe/suite.hpp"
#include "simcore/calibration/readings.hpp"

namespace rackcast::test {

/// H100s that take no real time: each task lasts 5 us, plus its size over a known rate.
class FakeGpus : public probe::Gpus {
 public:
  static constexpr double kLatency = 5e-6;

  explicit FakeGpus(int count) {
    for (int index = 0; index < count; ++index) {
      infos.push_back({index, "NVIDIA H100 80GB HBM3", "", "9.0", 132, 85e9, 50e6, 700, 700, 1980, 5, 16, "",
                       probe::Sensors{70, 345}});
      loaded.push_back({690, 1400, 2619, 60, 5, 16, {"power limit"}});
      speeds.push_back(1);
    }
  }

  std::vector<probe::GpuInfo> list() override { return infos; }
  probe::Sensors sense(int gpu) override { return loaded.at(static_cast<std::size_t>(gpu)); }
  std::map<std::string, std::string> versions() override { return {}; }

  std::unique_ptr<probe::Work> prepare(const probe::Task& task) override {
    if (task.variant == lacks) throw probe::Skip("it has none");
    const auto gpu = static_cast<std::size_t>(task.gpu.value_or(0));
    const auto size = static_cast<double>(task.size);
    auto work = std::make_unique<Timed>();
    work->wrong = task.variant == miscalculates;
    if (const auto link = gbs.find(task.test); link != gbs.end()) {
      const double lanes = task.test == "transfer" ? loaded[gpu].pcie_width.value_or(16) / 16 : 1;
      work->effort.bytes = size;
      work->seconds += size / (link->second * 1e9 * lanes);
    } else if (task.test != "launch") {
      work->effort.flops = size > 0 ? 2 * std::pow(size, 3) : 1e12;
      work->seconds += work->effort.flops / (tflops.at(task.variant) * 1e12 * speeds[gpu]);
    }
    return work;
  }

  probe::Report probe(const probe::SuiteOptions& options = {}) {
    probe::Report report{"2026-12-25"};
    probe::run_gpu_suite(*this, options, report);
    return report;
  }
  /// By way of the probe's file.
  Readings readings() { return parse_readings(probe::to_json(probe()), "node.json"); }

  std::vector<probe::GpuInfo> infos;
  std::vector<probe::Sensors> loaded;
  std::vector<double> speeds;  ///< of arithmetic
  std::map<std::string, double> tflops{{"fp64", 32},  {"fp32", 64},  {"tf32", 400},
                                       {"fp16", 750}, {"bf16", 780}, {"fp8", 1400}};
  std::map<std::string, double> gbs{{"memory", 3000}, {"transfer", 55}, {"peer", 380}, {"all-reduce", 260}};
  std::string lacks = "nothing", miscalculates = "nothing";

 private:
  struct Timed : probe::Work {
    [[nodiscard]] std::vector<probe::Effort> efforts() const override { return {effort}; }
    double run(int repeats) override { return repeats * seconds; }
    void verify() override {
      if (wrong) throw std::runtime_error("wrong");
    }
    void rest(double /*seconds*/) override {}

    probe::Effort effort;
    double seconds = kLatency;
    bool wrong = false;
  };
};

}  // namespace rackcast::test
