#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "simcore/scheduling/problem.hpp"

namespace rackcast {

/// A job's draw on the uplinks of the leaves that it spans.
struct UplinkUse {
  struct Leaf {
    std::uint32_t index = 0;
    std::int32_t flows = 0;
  };
  std::vector<Leaf> leaves;  ///< none where its traffic cannot hold anyone up
  BytesPerSecond per_flow;   ///< in the mean, at full speed
  double gpus = 0;
};

/// Carries running jobs forward in time. A job is an amount of solo work, done at a rate of at most 1.
class Execution {
 public:
  virtual ~Execution() = default;

  /// Starts work at the present time. `ticket` names it in `advance`.
  virtual void start(std::uint32_t ticket, Seconds work, StorageUse storage, const UplinkUse& uplinks) = 0;
  /// Moves on to `until`, or to the first moment before it at which some work is done, and returns that time. Appends
  /// the tickets that are done then. With nothing running and `kNever`, returns `kNever`.
  virtual Seconds advance(Seconds until, std::vector<std::uint32_t>& done) = 0;
  /// The GPU time that jobs have so far lost on shared uplinks, beyond what they lost on storage.
  [[nodiscard]] virtual Seconds lost_on_uplinks() const = 0;
};

enum class Fate : std::uint8_t {
  kWaiting,
  kRan,
  kBurst,     ///< left for the cloud at `start`
  kTooLarge,  ///< its shape says why
  kOverCap,
};

/// Times count from the trace's first submit.
struct Outcome {
  Seconds start;
  Seconds end;
  std::uint32_t way = 0;
  Fate fate = Fate::kWaiting;
  std::uint16_t crossing = 0;  ///< the most of its flows that left any one leaf

  [[nodiscard]] bool completed() const { return fate == Fate::kRan || fate == Fate::kBurst; }
};

/// Takes the share of the work that is done, from 0 to 1.
using Progress = std::function<void(double)>;

/// One outcome for each of the problem's jobs, in their order. `seed` sets the phases of the scheduler's timers.
[[nodiscard]] std::vector<Outcome> replay(const Problem& problem, Execution& execution, std::uint64_t seed = 0,
                                          const Progress& progress = {});

/// How many jobs did not run, for each reason.
[[nodiscard]] std::map<std::string, std::size_t> unrunnable_jobs(const Problem& problem,
                                                                 const std::vector<Outcome>& outcomes);

}  // namespace rackcast
