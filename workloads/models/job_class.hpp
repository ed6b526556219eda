#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hardware_db/catalog/catalog.hpp"
#include "workloads/trace.hpp"

namespace rackcast {

/// What is assumed about a kind of job, since accounting records none of it. Values hold on the reference GPU, and
/// `class_terms` says what each is.
struct JobClass {
  std::string id, name;
  /// Shares of the compute time that each part of the GPU bounds. The rest is host work that no GPU speeds up.
  double tensor_share = 0, fp32_share = 0, fp64_share = 0, memory_share = 0;
  double vram_gb = 0, step_s = 1, all_reduce_gb = 0, overlap = 0;
  double read_mbs = 0, dataset_tb = 0, dataset_passes = 1, checkpoint_gb = 0, checkpoint_minutes = 0,
         checkpoint_days = 0;
  double speed_up_power = 1;  ///< the speed-up between any two GPUs is raised to it
  bool divisible = true;      ///< its work and memory can be dealt out over another number of GPUs

  std::vector<std::string> benchmarks;      ///< of applications.csv, to which its shares are fitted
  std::string speed_model;                  ///< or else "training" or "inference", to which they are; or neither
  Provenance speed_provenance, provenance;  ///< of the shares, and of the rest

  [[nodiscard]] double host_share() const { return 1 - tensor_share - fp32_share - fp64_share - memory_share; }
  [[nodiscard]] Seconds step() const { return Seconds(step_s); }
  [[nodiscard]] Bytes all_reduce() const { return all_reduce_gb * kGigabyte; }
  /// `kNever` for a class that writes none.
  [[nodiscard]] Seconds checkpoint_interval() const {
    return checkpoint_minutes > 0 ? checkpoint_minutes * kMinute : kNever;
  }
};

struct ClassTerm {
  const char* key;
  double JobClass::* value;
  double least, most;
  const char* label;

  [[nodiscard]] bool is_share() const { return std::string_view(key).ends_with("_share"); }
};

[[nodiscard]] const std::vector<ClassTerm>& class_terms();

/// A plan's changes to a class, or a class of its own.
struct ClassSpec {
  std::string id;
  std::optional<std::string> based_on;   ///< the built-in class that a new one starts from
  std::map<std::string, double> values;  ///< by the keys of `class_terms`
  std::optional<bool> divisible;

  bool operator==(const ClassSpec&) const = default;
};

struct JobClasses : Table<JobClass> {
  std::string reference_gpu;

  [[nodiscard]] static const JobClasses& built_in();
  /// Throws InputError for a change that leaves a class meaningless.
  void apply(const ClassSpec& spec);
  /// The built-in classes with these changes.
  [[nodiscard]] static JobClasses with(const std::vector<ClassSpec>& specs);
};

/// Gives a class to the jobs that meet all of its conditions. In a pattern, * is any text and ? any character.
struct ClassRule {
  std::string job_class;
  std::optional<std::string> partition, account, user, name;
  std::optional<double> min_gpus, max_gpus;

  bool operator==(const ClassRule&) const = default;
};

/// The first rule that a job meets decides, over any class that the trace gave it. A rule that decides nothing gets a
/// warning.
void assign_classes(Trace& trace, const std::vector<ClassRule>& rules);

}  // namespace rackcast
