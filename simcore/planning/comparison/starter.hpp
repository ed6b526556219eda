#pragma once

#include "simcore/planning/plan/plan.hpp"
#include "workloads/audit.hpp"

// Builds a first plan from a few answers. Its candidates are sized by rules of thumb, as a starting point.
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
};

/// Lists the current data-centre GPUs that suggested candidates may use.
[[nodiscard]] std::vector<std::string> current_gpus();

/// Builds a plan from the answers. A plan with a trace gets no candidates, because `suggest_candidates` needs the
/// trace's audit. Throws InputError.
[[nodiscard]] Plan first_plan(const Answers& answers, const Catalog& catalog);

/// Suggests the cheapest design that should meet the audited demand, a larger one, and one with another GPU.
[[nodiscard]] std::vector<Candidate> suggest_candidates(const Plan& plan, const Audit& audit, const Catalog& catalog);

/// Lists the ways in which a candidate can be varied: "gpu", "nodes", "fabric" and "storage".
[[nodiscard]] const std::vector<std::string>& variation_axes();
/// Lists the values to try on an axis, other than the candidate's own. An axis changes the candidate's first node group
/// or storage tier.
[[nodiscard]] std::vector<std::string> variations(const Candidate& candidate, const std::string& axis,
                                                  const Catalog& catalog);
/// Returns a copy with one value changed, and the change added to its name. Throws InputError if it cannot be built.
[[nodiscard]] Candidate varied(Candidate candidate, const std::string& axis, const std::string& value,
                               const Catalog& catalog);

enum class FileKind : std::uint8_t { kPlan, kTrace, kSlurmFolder, kProfile, kMeasurements };

/// Detects the kind of a file from its first bytes. Throws InputError if it cannot be read.
[[nodiscard]] FileKind kind_of_file(const std::filesystem::path& file);

/// Adds a candidate to the plan, and numbers its name if another candidate has the same.
void add_candidate(Plan& plan, Candidate candidate);

}  // namespace rackcast
