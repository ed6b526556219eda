#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hardware_db/catalog/money.hpp"
#include "hardware_db/support/finding.hpp"

namespace rackcast {

/// What `optimize` adds to a candidate.
struct Found {
  std::string design;         ///< JSON, as a plan holds a candidate
  std::string binding_limit;  ///< "budget", "room power", "racks", "wait target", "demand", "job size" or "none"
  std::string binding;        ///< the same in a sentence
};

/// A limit with which no design is found, and the nearest with which one is.
struct Relaxation {
  std::string limit;  ///< its key in the plan
  double from = 0, to = 0;
  std::string design;  ///< its name. Where several name one design, they are needed together
};

struct SearchReport {
  std::size_t designs = 0;                    ///< that were considered
  std::size_t possible = 0;                   ///< of those, the ones that no bound rules out
  std::size_t simulated = 0;                  ///< of those, at today's demand at least
  std::size_t on_front = 0;                   ///< which may be more than are reported
  std::optional<std::size_t> cheapest, best;  ///< among the candidates
  std::vector<Relaxation> relaxations;
};

struct Band {
  double p10 = 0, p50 = 0, p90 = 0;
};

struct CandidateRange {
  std::string name;
  Band mean_wait, p95_wait;  ///< in seconds
  Band tco, cloud_cost;
  double chance_best = 0;
  double chance_ruled_out = 0;  ///< that it is overloaded, breaks a limit or cannot run a job
};

/// One input alone at its P10 and at its P90.
struct Swing {
  std::string input, low, high;  ///< in words
  double lead_low = 0, lead_high = 0;
  std::string best_low, best_high;
};

struct Uncertainty {
  int draws = 0;
  std::vector<std::string> summary;
  std::string choice, runner_up;  ///< candidates, or `kRenting`; the latter is empty where there is no other way
  double lead = 0;                ///< what the choice saves against the runner-up
  double chance_renting = 0;      ///< that it is best
  std::vector<CandidateRange> candidates;
  std::vector<Swing> tornado;  ///< the widest first
};

inline constexpr const char* kRenting = "Renting";

struct HybridPoint {
  int nodes = 0;  ///< of the group that varies; with no GPUs at all, everything is rented
  int gpus = 0;
  Money tco, burst_cost;
  double wait_p95_s = 0;
  double burst_share = 0;  ///< of the jobs
  std::string obstacle;    ///< why it cannot be chosen; empty where it can
};

struct HybridCurve {
  std::string candidate, currency, node;
  double years = 0, after_wait_hours = 0;
  std::vector<HybridPoint> points;
  std::size_t cheapest = 0;
  std::vector<std::string> summary, warnings;
};

/// Cells as CSV holds them: a row for each point and candidate.
struct SweepTable {
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> rows;
};

}  // namespace rackcast
