#pragma once

#include "simcore/calibration/measured.hpp"
#include "simcore/estimating/estimate_case.hpp"
#include "simcore/simulator.hpp"

// Will it fit, and how fast? Members are named as their keys in the JSON.
namespace rackcast {

struct Part {
  std::string name;
  double amount = 0;
};

struct Estimate {
  std::string model, gpu;
  double parameters = 0;
  int gpus = 0;
  bool fits = false;
  double peak_gib = 0, vram_gib = 0;  ///< on one GPU
  std::string bottleneck;
  std::vector<Part> time_ms;  ///< of a training step, or of an output token
  std::vector<Part> memory_gib;
  std::vector<ValueChange> measured;  ///< what it took from profiles
  std::vector<std::string> summary, notes;
};

struct LayoutFigures {
  int dp = 1, tp = 1, pp = 1, cp = 1, vp = 1;
  std::string sharding, checkpointing;
  int micro_batch = 1;
  double tokens_per_s = 0, peak_gib = 0;
};

struct TrainingEstimate : Estimate {
  double tokens_per_s = 0, step_s = 0, mfu = 0;
  int global_batch = 0;
  std::vector<LayoutFigures> layouts;  ///< the one estimated, and then the best of other ways to split the model
};

struct InferenceEstimate : Estimate {
  int replicas = 1, tp = 1, pp = 1;
  double output_tokens_per_s = 0, tpot_ms = 0, ttft_ms = 0;
  double batch = 0;                   ///< on each replica
  std::optional<bool> meets_targets;  ///< where there were any
};

/// What there is to say of a table whose estimates went to a file.
struct CasesReport {
  std::size_t rows = 0;
  std::vector<std::string> warnings;
};

/// The table again as CSV, each row with its estimate.
[[nodiscard]] std::string estimate_table(Subject subject, const FieldTable& table, const Catalog& catalog,
                                         Simulator& simulator);

}  // namespace rackcast
