#include "simcore/calibration/acceptance_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "hardware_db/calibration/curve_fit.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/compat/acceptance.hpp"
#include "simcore/performance/gpu_rates.hpp"
#include "simcore/performance/network.hpp"

namespace rackcast {
namespace {

constexpr double kFullWidth = 16;

std::string figure(double value, const std::string& unit) {
  return (value < 100 ? fmt::format("{:.3g}", value) : grouped(value)) + ' ' + unit;
}

std::string gpu_name(int index) { return fmt::format("GPU {}", index); }

class Inspection {
 public:
  Inspection(const Order& order, const Gpu* model, const Catalog& catalog)
      : order_(order), model_(model), catalog_(catalog) {}

  void check(const Readings& file) {
    file_ = file.file;
    check_node(file);
    if (file.lists_every_gpu) {
      for (const GpuReading& gpu : file.gpus) check_gpu(gpu);
    }
    Minimums minimums = order_.minimums;
    int gpus = static_cast<int>(file.gpus.size());
    for (const Reading& reading : file.readings) gpus = std::max(gpus, reading.nodes == 1 ? reading.ranks : 0);
    if (model_ != nullptr) minimums.merge(catalog_minimums(*model_, gpus, catalog_));
    for (const MinimumTerm& term : minimum_terms()) {
      const auto minimum = minimums.find(term.key);
      check_rate(file, term, minimum == minimums.end() ? std::nullopt : std::optional(minimum->second));
    }
    for (const Gap& gap : file.gaps) {
      if (gap.failed)
        add(gap.gpu ? gpu_name(*gap.gpu) : "Node", std::string(trimmed(gap.test + ' ' + gap.variant)), "a right result",
            gap.reason, false);
    }
  }

  std::vector<AcceptanceLine> finish() && {
    file_.clear();
    for (const MinimumTerm& term : minimum_terms()) {
      const auto minimum = order_.minimums.find(term.key);
      if (minimum != order_.minimums.end() && !reported_.contains(term.key))
        add("Node", term.name, "at least " + figure(minimum->second, term.unit), "no file measures it", std::nullopt);
    }
    return std::move(lines_);
  }

 private:
  void add(const std::string& subject, const std::string& check, const std::string& required, const std::string& found,
           std::optional<bool> passes) {
    lines_.push_back({file_, subject, check, required, found, !passes ? "not measured" : *passes ? "pass" : "fail"});
  }

  void at_least(const std::string& subject, const char* check, double least, const std::optional<double>& found,
                const char* unit) {
    const auto show = [&](double value) { return fmt::format(fmt::runtime(unit), grouped(value)); };
    add(subject, check, "at least " + show(least), found ? show(*found) : "no reading",
        found ? std::optional(*found >= least) : std::nullopt);
  }

  void check_node(const Readings& file) {
    if (file.lists_every_gpu && (order_.node || file.gpus.empty())) {
      const bool looked = !file.gpus.empty() || file.gaps.empty();
      const int wanted = order_.node ? order_.node->gpus_per_node : 1;
      add("Node", "GPUs", order_.node ? std::to_string(wanted) : "any",
          looked ? std::to_string(file.gpus.size()) : file.gaps.front().reason,
          looked ? std::optional(std::ssize(file.gpus) == wanted) : std::nullopt);
    }
    const NodeGroupSpec node = order_.node.value_or(NodeGroupSpec{});
    if (node.cpus && file.threads) at_least("Node", "Processor threads", *node.cpus, file.threads, "{}");
    constexpr double kLeftByFirmware = 0.95;
    if (node.memory_gb && file.host_memory_gib)
      at_least("Node", "Memory", kLeftByFirmware * *node.memory_gb, file.host_memory_gib, "{} GiB");
    if (file.nvlink_pairs && model_ != nullptr && !model_->is_card)
      at_least("Node", "Pairs of GPUs on NVLink", file.nvlink_pairs->second, file.nvlink_pairs->first, "{}");
  }

  void check_gpu(const GpuReading& gpu) {
    const std::string subject = gpu_name(gpu.index);
    const bool known = identify_gpu(gpu, catalog_) != nullptr;
    if (model_ == nullptr) {
      add(subject, "Model", "one in the catalogue", gpu.name, std::nullopt);
    } else {
      const bool is_users = Catalog::built_in().gpus.find(model_->id) == nullptr;
      add(subject, "Model", model_->id, gpu.name,
          is_users ? std::nullopt : std::optional(known && !is_another_model(gpu, *model_, catalog_)));
    }
    if (!gpu.caveat.empty()) add(subject, "Whole and free", "yes", gpu.caveat, std::nullopt);
    if (model_ == nullptr || !model_->is_superchip) {
      at_least(subject, "PCIe width", kFullWidth, gpu.pcie_width, "x{}");
      if (model_ != nullptr) at_least(subject, "PCIe generation", model_->pcie_gen.value(), gpu.pcie_gen, "{}");
    }
    const auto cap = order_.node ? order_.node->power_cap_w : std::nullopt;
    if (const auto least = cap                 ? cap
                           : model_ != nullptr ? std::optional(model_->tdp_w.value())
                                               : gpu.default_power_limit_w)
      at_least(subject, "Power limit", *least, gpu.power_limit_w, "{} W");
    if (gpu.throttling) {
      GpuReading unlowered = gpu;
      unlowered.power_limit_w.reset();  // that has its own line
      const std::string causes = listed(*gpu.throttling, "and");
      add(subject, "Held back under load by", "its power limit alone", causes.empty() ? "nothing" : causes,
          unlowered.impairment().empty());
    }
    if (gpu.uncorrected_errors)
      add(subject, "Uncorrected memory errors", "0", grouped(*gpu.uncorrected_errors), *gpu.uncorrected_errors == 0);
  }

  /// Each subject's best rate over all sizes. One GPU's copies to its peers count by the slowest peer.
  static std::map<int, Reading> best_readings(const Readings& file, const MinimumTerm& term) {
    std::map<std::pair<int, int>, Reading> by_path;
    for (const Reading& reading : file.readings) {
      if (!term.covers(reading) || !reading.caveat.empty()) continue;
      const auto [at, added] = by_path.try_emplace(
          {reading.test == "all-reduce" ? -1 : reading.gpu.value_or(-1), reading.peer.value_or(-1)}, reading);
      if (reading.rate() > at->second.rate()) at->second = reading;
    }
    std::map<int, Reading> best;
    for (const auto& [path, reading] : by_path) {
      const auto [at, added] = best.try_emplace(path.first, reading);
      if (reading.rate() < at->second.rate()) at->second = reading;
    }
    return best;
  }

  /// Only what the probe times at the same size on every GPU can be held against the others.
  void check_against_others(const Readings& file, const MinimumTerm& term) {
    std::map<std::pair<double, std::string>, std::map<int, double>> by_size;
    for (const Reading& reading : file.readings) {
      if (term.covers(reading) && reading.gpu) by_size[{reading.size, reading.variant}][*reading.gpu] = reading.rate();
    }
    const auto shared = std::ranges::max_element(by_size, {}, [](const auto& entry) { return entry.second.size(); });
    if (shared == by_size.end() || shared->second.size() < 2) return;
    const double least = 1 - catalog_.rules.acceptance_spread.value();
    for (const auto& [index, rate] : shared->second) {
      std::vector<double> others;
      for (const auto& [other, its_rate] : shared->second) {
        if (other != index) others.push_back(its_rate);
      }
      const double share = rate / fit_level(others).value;
      add(gpu_name(index), std::string(term.name) + ", against the others", "at least " + percent(least),
          percent(share), share >= least);
    }
  }

  void check_rate(const Readings& file, const MinimumTerm& term, const std::optional<double>& minimum) {
    const std::string_view key = term.key;
    if (key.ends_with("matmul_tflops") || key == "memory_gbs") check_against_others(file, term);
    if (!minimum) return;
    const std::string required = "at least " + figure(*minimum, term.unit);
    const std::map<int, Reading> best = best_readings(file, term);
    for (const auto& [index, reading] : best) {
      const double bus = reading.test == "all-reduce" ? reading.bus_factor() : 1;
      const double found = reading.rate() * bus / (reading.effort.flops > 0 ? 1e12 : 1e9);
      const auto peak = model_ == nullptr ? std::nullopt : peak_rate(reading, *model_);
      add(index < 0 ? "Node" : gpu_name(index), term.name, required,
          figure(found, term.unit) + (reading.peer ? " to " + gpu_name(*reading.peer) : "") +
              (peak && reading.rate() > kPeakTolerance * *peak ? ", above the datasheet" : ""),
          found >= *minimum);
      reported_.insert(term.key);
    }
    for (const Gap& gap : file.gaps) {
      // "all" is a whole GPU that was left out.
      const bool concerns = term.covers({.test = gap.test, .variant = gap.variant, .nodes = 1}) ||
                            (gap.test == "all" && gap.gpu && (key == "matmul_tflops" || key == "memory_gbs")) ||
                            (gap.test == "peer" && key == "peer_gbs");
      if (!concerns || gap.failed || (gap.test != "peer" && best.contains(gap.gpu.value_or(-1)))) continue;
      add(gap.gpu ? gpu_name(*gap.gpu) : "Node", term.name, required, gap.reason, std::nullopt);
      reported_.insert(term.key);
    }
  }

  const Order& order_;
  const Gpu* model_;
  const Catalog& catalog_;
  std::string file_;
  std::set<std::string> reported_;
  std::vector<AcceptanceLine> lines_;
};

}  // namespace

Acceptance accept(const std::vector<Readings>& files, const Order& order, const Catalog& catalog) {
  const Gpu* model = model_of(files,
                              order.gpu    ? order.gpu
                              : order.node ? std::optional(order.node->gpu)
                                           : std::nullopt,
                              catalog);
  Inspection inspection(order, model, catalog);
  for (const Readings& file : files) inspection.check(file);
  Acceptance result{.lines = std::move(inspection).finish()};
  if (model != nullptr) result.gpu = model->id;
  const auto count = [&](const char* outcome) {
    return static_cast<std::size_t>(std::ranges::count(result.lines, outcome, &AcceptanceLine::result));
  };
  const std::size_t failed = count("fail");
  const std::size_t open = count("not measured");
  result.verdict = failed > 0 ? "fail" : open > 0 || result.lines.empty() ? "incomplete" : "pass";
  result.summary = result.lines.empty()
                       ? "Nothing in these files has a minimum to meet. Give a plan with minimums, or a probe's file."
                       : fmt::format("{}: of {}, {} passed, {} failed and {} could not be made.",
                                     failed > 0 ? "Not accepted"
                                     : open > 0 ? "Incomplete"
                                                : "Accepted",
                                     counted(result.lines.size(), "check"), count("pass"), failed, open);
  return result;
}

}  // namespace rackcast
