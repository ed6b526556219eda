#pragma once

#include "simcore/planning/plan/plan.hpp"
#include "workloads/audit.hpp"

// Builds a first plan from a few answers. The candidates here are sized by rules of thumb, with no replay and no regard
// for limits; `suggest_designs` searches for better ones.
namespace rackcast {

struct Answers {
  std::string country = "EU";
  std::string currency = kDefaultCurrency;
  std::string job_class = "llm-finetune";
  std::string gpu = "H100-SXM";  ///< the GPU that the jobs ran on, or in whose hours demand is given
  std::optional<double> vram_gb;
  double growth = 0;
  double years = kDefaultYears;
  bool data_stays = false;  ///< data must stay in the country

  std::vector<std::filesystem::path> traces;
  // These describe the workload if there is no trace.
  double gpu_hours_per_month = 400;
  int largest_job = 1;

  std::optional<double> budget;  ///< limits year 1 alone; with `budgets`, it is the money of year 1
  std::vector<YearBudget> budgets;
  std::optional<double> max_kw;
  std::optional<int> max_racks;
  std::optional<double> wait_hours;       ///< within which jobs must start, in every year
  std::optional<double> target_max_gpus;  ///< the largest job that the wait target covers
  std::optional<double> lead_months;

  std::optional<std::string> other_class;  ///< a second kind of work, if there is no trace
  double other_share = 0.4;                ///< its share of the GPU-hours
  double target_percentile = 95;           ///< the percentage of jobs that `wait_hours` applies to
  bool own_room = false;
  std::optional<ServiceSpec> service;
  bool has_jobs = true;  ///< false for a plan that has only the service
};

/// Returns the load of a chat assistant, as a starting point for a first service. It names no model.
[[nodiscard]] inline ServiceSpec first_service() { return {.users = 200, .pause_s = 60}; }

/// Lists the current data-centre GPUs that suggested candidates may use.
[[nodiscard]] std::vector<std::string> current_gpus();

/// Builds a plan with no candidates from the answers. Throws InputError.
[[nodiscard]] Plan plan_from_answers(const Answers& answers, const Catalog& catalog);

/// Describes a cluster of identical nodes as an existing estate.
[[nodiscard]] Candidate estate_of(const UniformMachine& machine, const std::string& gpu);

/// Builds a plan from the answers. A plan with a trace gets no candidates, because `suggest_candidates` needs the
/// trace's audit. Throws InputError.
[[nodiscard]] Plan first_plan(const Answers& answers, const Catalog& catalog);

/// Suggests the cheapest design that should meet the audited demand, a larger one, and one with another GPU. With an
/// existing estate, they add what it lacks.
[[nodiscard]] std::vector<Candidate> suggest_candidates(const Plan& plan, const Audit& audit, const Catalog& catalog);

/// Returns a design with that GPU that should meet the audited demand.
[[nodiscard]] Candidate rough_design(const Plan& plan, const Audit& audit, const std::string& gpu,
                                     const Catalog& catalog);

/// Throws InputError unless the jobs are known to use GPUs.
void require_gpu_work(const Audit& audit);

/// Lists the ways in which a candidate can be varied: "gpu", "nodes", "fabric" and "storage".
[[nodiscard]] const std::vector<std::string>& variation_axes();
/// Lists the values to try on an axis, other than the candidate's own. An axis changes the candidate's first group of
/// GPU nodes or its first storage tier, and has no values if the candidate adds none.
[[nodiscard]] std::vector<std::string> variations(const Candidate& candidate, const std::string& axis,
                                                  const Catalog& catalog);
/// Works as `variations` for a candidate that joins the fabric of the plan's existing estate.
[[nodiscard]] std::vector<std::string> variations_in(const Plan& plan, const Candidate& candidate,
                                                     const std::string& axis, const Catalog& catalog);
/// Returns a copy with one value changed, and the change added to its name. Throws InputError if it cannot be built.
[[nodiscard]] Candidate varied(Candidate candidate, const std::string& axis, const std::string& value,
                               const Catalog& catalog);

enum class FileKind : std::uint8_t { kPlan, kTrace, kSlurmFolder, kProfile, kMeasurements };

/// Detects the kind of a file from its first bytes. Throws InputError if it cannot be read.
[[nodiscard]] FileKind kind_of_file(const std::filesystem::path& file);

/// Adds a candidate to the plan, and numbers its name if another candidate has the same.
void add_candidate(Plan& plan, Candidate candidate);

}  // namespace rackcast
