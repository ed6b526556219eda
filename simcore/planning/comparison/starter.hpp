#pragma once

#include "simcore/planning/plan/plan.hpp"
#include "workloads/audit.hpp"

// A first plan, from a few answers. Its candidates are a rule of thumb, there to be compared and varied.
namespace rackcast {

struct Answers {
  std::string country = "EU";
  std::string currency = kDefaultCurrency;
  std::string job_class = "llm-finetune";
  std::string gpu = "H100-SXM";  ///< that the jobs ran on, or that the hours are counted in
  std::optional<double> vram_gb;
  double growth = 0;
  double years = kDefaultYears;
  bool data_stays = false;  ///< in the country

  std::vector<std::filesystem::path> traces;
  // With no trace.
  double gpu_hours_per_month = 400;
  int largest_job = 1;
};

/// The data-centre GPUs that are worth a look today.
[[nodiscard]] std::vector<std::string> current_gpus();

/// With a trace it has no candidates yet, since those need its audit. Throws InputError.
[[nodiscard]] Plan first_plan(const Answers& answers, const Catalog& catalog);

/// The cheapest design that should carry the audited work, a larger one, and one with another GPU.
[[nodiscard]] std::vector<Candidate> suggest_candidates(const Plan& plan, const Audit& audit, const Catalog& catalog);

/// "gpu", "nodes", "fabric" and "storage"
[[nodiscard]] const std::vector<std::string>& variation_axes();
/// The values worth trying on an axis, without the candidate's own. The axis is of its first node group or storage
/// tier.
[[nodiscard]] std::vector<std::string> variations(const Candidate& candidate, const std::string& axis,
                                                  const Catalog& catalog);
/// A copy with that one change, and a name that says so. Throws InputError where it cannot be built.
[[nodiscard]] Candidate varied(Candidate candidate, const std::string& axis, const std::string& value,
                               const Catalog& catalog);

enum class FileKind : std::uint8_t { kPlan, kTrace, kSlurmFolder, kProfile, kMeasurements };

/// By how it starts. Throws InputError where it cannot be read.
[[nodiscard]] FileKind kind_of_file(const std::filesystem::path& file);

/// Under a name that no other has.
void add_candidate(Plan& plan, Candidate candidate);

}  // namespace rackcast
