#include "simcore/planning/studies/search/explorer.hpp"

#include <algorithm>
#include <cmath>

#include "simcore/planning/plan/estate.hpp"
#include "simcore/planning/studies/search/roadmap.hpp"

namespace rackcast {
namespace {

// These constants divide the effort, and affect no figure that is reported.
constexpr double kLikely = 0.85;                // a design this likely to pass is confirmed only if it is reported
constexpr double kUnlikely = 0.02;              // one less likely is a long shot
constexpr std::size_t kLongShots = 24;          // long shots are tried for this many replays, while no design qualifies
constexpr std::size_t kSketchesPerReplay = 20;  // the neighbours to sketch for each replay of the effort
constexpr double kHeaviestUsefulLoad = 2;       // beyond it, a design meets a limit only by renting most of its work

double cost_of(const Design& design, Explorer::Cost cost) {
  if (cost != nullptr) return design.sketch.peak_load > kHeaviestUsefulLoad ? kNever.value() : cost(design.sketch);
  const double tco = design.result ? design.standing().cost : design.sketch.tco + design.outlook.extra_cost;
  return std::max(0.0, tco) * (1 + kCostOfAStep * design.steps);
}

/// Returns the first year in which storage holds a design back, by its sketch or by its replays, or else 0.
int storage_year(const Design& design) {
  if (design.sketch.storage_bound_year > 0 || !design.result || design.result->error)
    return design.sketch.storage_bound_year;
  const auto is_held_back = [](const CandidateYear& year) {
    const Simulated& replay = year.simulated;
    return replay.bottleneck == Bottleneck::kStorage || replay.gpu_time.storage > 0.05 * replay.busy_gpu_hours;
  };
  const std::vector<CandidateYear>& years = design.forecast.years;
  const auto year = std::ranges::find_if(years, is_held_back);
  return year == years.end() ? 0 : static_cast<int>(year - years.begin()) + 1;
}

}  // namespace

Explorer::Explorer(Evaluation& evaluation, const Sketcher& sketcher, const DesignLimits& limits, Price price)
    : evaluation_(evaluation),
      sketcher_(sketcher),
      limits_(limits),
      price_(std::move(price)),
      space_(evaluation, sketcher, limits),
      model_(evaluation.plan(), limits) {
  for (SketchedDesign& design : space_.designs()) add(std::move(design));
}

void Explorer::add(SketchedDesign design) {
  const Plan& plan = evaluation_.plan();
  Design*& entry = known_[roadmap::identity_of(design.candidate)];
  DesignLimits limits = limits_;
  if (std::ranges::count(plan.candidates, design.candidate) > 0) limits.budget_covers_all_years = false;
  const Candidate rule{.burst =
                           design.candidate.burst || !plan.existing ? design.candidate.burst : plan.existing->burst};
  if (!limits.admits(design.sketch) || !could_carry(rule, design.sketch) || design.sketch.capacity <= 0) return;
  model_.add(design.periods);
  entry = &designs_.emplace_back(Design{std::move(design)});
  entry->outlook = model_.outlook(entry->periods, {});
  entry->steps = roadmap::count_steps(entry->candidate, plan);
}

Design* Explorer::consider(Candidate candidate) {
  const std::string identity = roadmap::identity_of(candidate);
  if (!known_.contains(identity))
    add(sketcher_.outline(std::move(candidate), [this](const Sketch& sketch) { return limits_.admits(sketch); }));
  return known_.at(identity);
}

const Design* Explorer::find(const Candidate& candidate) const {
  const auto found = known_.find(roadmap::identity_of(candidate));
  return found == known_.end() ? nullptr : found->second;
}

/// Adds a design's neighbours, and returns false if that had been done.
bool Explorer::expand(Design& design) {
  const int year = storage_year(design);
  if (design.expanded > 0 || design.expanded == year) return false;
  design.expanded = year;
  for (Candidate& neighbour : space_.neighbours(design.candidate, year)) consider(std::move(neighbour));
  return true;
}

std::vector<Design*> Explorer::planned_designs() {
  std::vector<Design*> own;
  for (Design& design : designs_) {
    if (std::ranges::count(evaluation_.plan().candidates, design.candidate) > 0) own.push_back(&design);
  }
  return own;
}

bool Explorer::is_alive(const Design& design) const {
  if (!design.result) return true;
  const auto misses_target = [](const YearResult& year) {
    return !std::ranges::all_of(year.targets, &TargetYear::met);
  };
  return design.is_sound() &&
         design.result->wait_s.value_or(WaitSummary{}).p95 <= limits_.wait_s.value_or(kNever.value()) &&
         !(limits_.has_targets && std::ranges::any_of(design.result->by_year, misses_target));
}

bool Explorer::qualifies(const Design& design) const {
  return design.result && design.outlook.chance >= kLikely && is_alive(design);
}

Design* Explorer::cheapest(Cost cost) {
  Design* best = nullptr;
  double lowest = kNever.value();
  for (Design& design : designs_) {
    if (qualifies(design) && cost_of(design, cost) < lowest)
      std::tie(best, lowest) = std::pair(&design, cost_of(design, cost));
  }
  return best;
}

void Explorer::record(Design& design, int year, ReplayedYear replayed) {
  const auto at = static_cast<std::size_t>(year - 1);
  design.is_replayed[at] = true;
  if (replayed.error) {
    design.forecast.error = replayed.error;
    design.forecast.was_killed = replayed.was_killed;
  }
  const CandidateYear& known = design.forecast.years[at] = std::move(replayed.year);
  for (const SketchedPeriod& period : design.periods) {
    if (period.year != year) continue;
    const auto index = static_cast<std::size_t>(period.index);
    // A failed replay counts against the effort, and as a warning to similar designs.
    model_.observe(period, replayed.error                 ? Simulated{.overloaded = true}
                           : index < known.earlier.size() ? known.earlier[index]
                                                          : known.simulated);
  }
}

void Explorer::replay(const std::vector<Design*>& designs, bool all_years, const Progress& progress) {
  std::vector<YearRequest> requests;
  std::vector<Design*> askers;
  for (Design* design : designs) {
    if (design->is_replayed.empty()) {
      design->forecast = sketcher_.extend({design->candidate});
      design->is_replayed.resize(design->forecast.years.size());
    }
    // A year comes free if its periods have been replayed for other designs, or are about to be for this one.
    const auto is_covered = [&](const SketchedPeriod& period) {
      return model_.is_known(period) || std::ranges::any_of(design->periods, [&](const SketchedPeriod& other) {
               return other.year == design->outlook.next_year && other.replay == period.replay;
             });
    };
    for (int year = 1; year <= evaluation_.years(); ++year) {
      const auto is_free = [&](const SketchedPeriod& period) { return period.year != year || is_covered(period); };
      if (design->is_replayed[static_cast<std::size_t>(year - 1)] ||
          !(all_years || std::ranges::all_of(design->periods, is_free)))
        continue;
      requests.push_back({&design->candidate, year});
      askers.push_back(design);
    }
  }
  const std::size_t before = replays();
  std::vector<ReplayedYear> answers = evaluation_.forecaster().replay(requests, progress);
  for (std::size_t index = 0; index < answers.size(); ++index)
    record(*askers[index], requests[index].year, std::move(answers[index]));
  for (Design* design : designs) {
    design->result = price_(design->forecast);
    design->outlook = model_.outlook(design->periods, design->is_replayed);
  }
  if (replays() == before) return;
  for (Design& design : designs_) design.outlook = model_.outlook(design.periods, design.is_replayed);
}

/// Returns the designs, among those known, whose next replay is expected to help the most.
std::vector<Design*> Explorer::promising(std::size_t count, bool only_cheapest, Cost cost) {
  const Design* best = cheapest(cost);
  const double ceiling = only_cheapest && best != nullptr ? cost_of(*best, cost) : kNever.value();
  const double least_chance = best == nullptr && replays() < kLongShots ? 1e-4 : kUnlikely;
  std::vector<Prospect> prospects;
  std::vector<Design*> designs;
  for (Design& design : designs_) {
    const Standing standing{cost_of(design, cost), std::max(design.standing().wait_s, design.outlook.wait_s),
                            design.sketch.capacity};
    const bool is_known = qualifies(design);
    const bool is_open = standing.cost < ceiling && design.outlook.chance >= least_chance &&
                         (only_cheapest || design.sketch.peak_load <= kHeaviestUsefulLoad || best == nullptr ||
                          best->is_mostly_rented());
    if (is_known ? std::isinf(standing.cost) : !is_open || !is_alive(design)) continue;
    prospects.push_back({&design, standing, is_known, true, design.outlook});
    designs.push_back(&design);
  }
  std::vector<Design*> picked;
  for (const std::size_t index : pick(prospects, count, std::nullopt, only_cheapest)) picked.push_back(designs[index]);
  return picked;
}

/// Works as `promising`, but first looks among a pick's neighbours for a better one, which costs no replay.
std::vector<Design*> Explorer::choose(std::size_t count, bool only_cheapest, Cost cost) {
  constexpr int kMostSteps = 3;
  if (Design* best = cheapest(cost); best != nullptr) expand(*best);
  for (int step = 0;; ++step) {
    std::vector<Design*> picked = promising(count, only_cheapest, cost);
    if (picked.empty() || step == kMostSteps || considered() >= most_considered_ || !expand(*picked.front()))
      return picked;
  }
}

/// Returns what is left to replay before `best` stands: itself, or the design with one node fewer.
Design* Explorer::unconfirmed(Design& best, Cost cost) {
  if (!best.is_complete()) return &best;
  const std::optional<Candidate> fewer = space_.one_node_fewer(best.candidate);
  Design* smaller = fewer ? consider(*fewer) : nullptr;
  const bool could_win = smaller != nullptr && !smaller->is_complete() && is_alive(*smaller) &&
                         cost_of(*smaller, cost) < cost_of(best, cost);
  return could_win ? smaller : nullptr;
}

void Explorer::seek_cheapest(std::size_t replays, std::size_t batch, const Progress& progress, Cost cost) {
  const std::size_t start = this->replays();
  const std::size_t overrun = replays + 6 * static_cast<std::size_t>(evaluation_.years());
  for (;;) {
    const std::size_t spent = this->replays() - start;
    // This usually ends with replays to spare, so the early ones count for more.
    report_progress(progress, std::sqrt(std::min(1.0, static_cast<double>(spent) / static_cast<double>(replays))));
    Design* best = cheapest(cost);
    const bool has_overrun = spent >= replays + overrun;
    if (spent < replays || (best == nullptr && !has_overrun)) {
      if (const std::vector<Design*> picked = choose(batch, true, cost); !picked.empty()) {
        replay(picked, false);
        continue;
      }
    }
    Design* open = best == nullptr ? nullptr : unconfirmed(*best, cost);
    if (open == nullptr || (open != best && has_overrun)) return;
    replay({open}, open == best);
  }
}

void Explorer::explore(std::size_t replays, const Progress& progress, Cost cost) {
  constexpr double kShareForCheapest = 0.65;
  const std::size_t batch = std::max<std::size_t>(2, replays / 60 * 2);  // the same on every machine, as is the answer
  const std::size_t start = this->replays();
  const std::size_t sketches = kSketchesPerReplay * replays;
  most_considered_ = considered() + sketches;
  if (cost != nullptr) {
    seek_cheapest(std::max<std::size_t>(1, replays), batch, progress, cost);
    return;
  }
  constexpr double kShareForPlanned = 0.1;
  replay(planned_designs(), false, stage(progress, 0, kShareForPlanned));
  const auto part = static_cast<std::size_t>(std::ceil(kShareForCheapest * static_cast<double>(replays)));
  seek_cheapest(std::max<std::size_t>(1, part), batch, stage(progress, kShareForPlanned, kShareForCheapest), nullptr);
  // The rest of the front gets its share even if the cheapest design took more than its own.
  const std::size_t end = std::max(start + replays, this->replays() + (replays - part) / 2);
  most_considered_ = considered() + sketches / 4;
  for (std::size_t first = this->replays(); this->replays() < end && cheapest() != nullptr;) {
    const std::vector<Design*> picked = choose(batch, false, nullptr);
    if (picked.empty()) break;
    replay(picked, false);
    const double done = static_cast<double>(this->replays() - first) / static_cast<double>(end - first);
    stage(progress, kShareForCheapest, 1)(std::min(1.0, done));
  }
}

bool Explorer::can_exhaust(std::size_t replays) {
  // Countless roadmaps may share a few replays or fail the screening, so their number needs its own limit.
  const std::size_t most = considered() + kSketchesPerReplay * replays / 2;
  for (std::size_t index = 0; model_.periods() <= replays && considered() <= most; ++index) {
    if (index == designs_.size()) return true;
    expand(designs_[index]);
  }
  return false;
}

void Explorer::exhaust(const Progress& progress) {
  std::vector<Design*> all(designs_.size());
  std::ranges::transform(designs_, all.begin(), [](Design& design) { return &design; });
  replay(all, true, progress);
}

const Design* Explorer::quickest() {
  constexpr int kMostTries = 4;
  const auto wait_of = [](const Design& design) {
    const double wait_s = std::max(design.standing().wait_s, design.outlook.wait_s);
    return std::pair(design.result && !design.is_sound() ? kNever.value() : wait_s, design.sketch.peak_load);
  };
  for (int tries = 0; tries < kMostTries && !designs_.empty(); ++tries) {
    Design& next = *std::ranges::min_element(designs_, {}, wait_of);
    if (next.is_complete()) break;
    replay({&next}, true);
  }
  const Design* best = nullptr;
  for (const Design& design : designs_) {
    if (design.is_complete() && design.is_sound() && (best == nullptr || wait_of(design) < wait_of(*best)))
      best = &design;
  }
  return best;
}

}  // namespace rackcast
