#include "hardware_db/support/progress.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace rackcast {
namespace {

/// The function object inside a Progress that knows its stage. It spans the shares `from` to `to` of the whole task.
struct StagedProgress {
  StageListener listener;
  double from = 0, to = 1;
  std::optional<Stage> stage;

  [[nodiscard]] double at(double share) const { return std::lerp(from, to, std::clamp(share, 0.0, 1.0)); }
  void operator()(double share) const { listener(at(share), stage.value_or(Stage{})); }
};

}  // namespace

Progress with_stages(StageListener listener) { return StagedProgress{std::move(listener)}; }

Progress begin_stage(const Progress& progress, const Stage& stage) {
  Progress named = progress;
  if (auto* staged = named.target<StagedProgress>(); staged != nullptr && !staged->stage) staged->stage = stage;
  report_progress(named, 0);
  return named;
}

Progress progress_part(const Progress& whole, std::span<const double> work, std::size_t index) {
  if (!whole) return {};
  const double total = std::accumulate(work.begin(), work.end(), 0.0);
  const auto share_before = [&](std::size_t end) {
    const std::span<const double> earlier = work.first(end);
    return total > 0 ? std::accumulate(earlier.begin(), earlier.end(), 0.0) / total
                     : static_cast<double>(end) / static_cast<double>(work.size());
  };
  const double from = share_before(index);
  const double to = share_before(index + 1);
  if (const auto* staged = whole.target<StagedProgress>())
    return StagedProgress{staged->listener, staged->at(from), staged->at(to), staged->stage};
  return [whole, from, to](double share) { whole(std::lerp(from, to, share)); };
}

}  // namespace rackcast
