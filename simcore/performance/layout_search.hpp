#pragma once

#include <optional>
#include <vector>

#include "simcore/performance/training.hpp"

namespace rackcast {

/// The parts of a layout that the user has decided.
struct LayoutChoices {
  std::optional<int> tp, pp, cp, vp;
  std::optional<Sharding> sharding;
  std::optional<Checkpointing> checkpointing;
  std::optional<int> micro_batch;
};

/// Every layout that keeps to the choices and divides the GPUs, the model and the batch; simple ones first. What the
/// user chose need only divide the GPUs.
[[nodiscard]] std::vector<TrainingLayout> possible_layouts(const TrainingJob& job, const LayoutChoices& choices,
                                                           int gpus_per_node);

struct TimedLayout {
  TrainingLayout layout;
  TrainingMemory memory;
  TrainingStep step;
};

/// Real peaks vary, so a layout that fills more of the memory than this is chosen only where no other fits.
inline constexpr double kComfortableVram = 0.9;

/// The layouts that fit, fastest first. Where none does, the one that comes nearest.
[[nodiscard]] std::vector<TimedLayout> rank_layouts(const TrainingJob& job, const std::vector<TrainingLayout>& layouts,
                                                    const Gpu& gpu, const Collectives& collectives,
                                                    const Catalog& catalog);

}  // namespace rackcast
