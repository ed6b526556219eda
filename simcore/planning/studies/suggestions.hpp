#pragma once

#include "simcore/planning/comparison/evaluate_plan.hpp"

// Seeds a first plan's candidates from a quick search.
namespace rackcast {

/// The wait target of a plan that states none, if its trace records no waits. Without one, the cheapest design lets
/// jobs queue for days.
inline constexpr double kDefaultWaitTargetHours = 24;

/// The wait within which 95% of jobs must start, in a plan that states no target.
struct DefaultWait {
  double hours = kDefaultWaitTargetHours;
  std::optional<double> recorded_s;  ///< today's 95th-percentile wait from eligibility, if `hours` comes from it
};

/// Returns today's wait, rounded up to whole hours and kept between one hour and two days. Returns the default if the
/// trace records no waits.
[[nodiscard]] DefaultWait default_wait(const Audit& audit);

/// What became of the wait target of a plan.
enum class TargetSource : std::uint8_t {
  kGiven,
  kDefault,     ///< the plan had none, and now has the default
  kLengthened,  ///< the plan had none, and no design within its limits meets the default, so it has a longer one
};

/// What FP8 gains for services that would otherwise run their published 16-bit weights.
struct Fp8Choice {
  CandidateResult design;                       ///< the cheapest in FP8; it meets every limit
  std::optional<CandidateResult> as_published;  ///< the best without FP8, if any meets the latency targets
  bool is_adopted = false;                      ///< only FP8 keeps the limits, so the plan's services now use it
};

struct Suggestions {
  Plan plan;                             ///< with the suggestions added to its candidates
  std::vector<CandidateResult> designs;  ///< the suggestions, with those that meet every limit first
  std::optional<CandidateResult> baseline;
  TargetSource target = TargetSource::kGiven;
  std::vector<Finding> findings;            ///< the search's, on how it applied a single budget
  std::optional<Comparison> failed_search;  ///< set if no design meets the limits; it says which to relax
  std::optional<std::string> named_gpu;
  std::optional<std::size_t> with_named_gpu;   ///< an index into `designs`
  DefaultWait assumed_wait;                    ///< applies unless `target` is kGiven
  std::optional<std::string> replaced_module;  ///< the GPU that was asked for, if `named_gpu` is its PCIe card
  bool needs_cloud = false;                    ///< a search without bursting found no design within the limits
  std::optional<Fp8Choice> fp8;
  std::optional<CandidateResult> nearest_on_site;  ///< a full server that breaks a limit, if all suggestions burst
};

/// Suggests up to five designs within the plan's limits: the cheapest; the cheapest that differs from it in its use of
/// the cloud; the cheapest that buys in phases; one with much shorter waits; and one that buys `named_gpu`. Where no
/// design meets the limits, or none with that GPU, the nearest is added with its violations. A site that outgrows half
/// a server gets the cheapest design, and that server with its other slots filled now, later and never. A plan with
/// only services gets the cheapest design for each of up to three GPU models, in FP8 if only that keeps the
/// limits. Throws InputError.
[[nodiscard]] Suggestions suggest_designs(const Plan& plan, const Trace& trace,
                                          const std::optional<std::string>& named_gpu, const Catalog& base,
                                          Simulator& simulator, const Progress& progress = {});

}  // namespace rackcast
