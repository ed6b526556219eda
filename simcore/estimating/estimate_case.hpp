#pragma once

#include <cstdint>

#include "simcore/performance/layout_search.hpp"
#include "simcore/performance/service.hpp"
#include "workloads/readers/fields.hpp"

// One question to the estimator, read from flags or from a row of a table. The two use the same names.
namespace rackcast {

enum class Subject : std::uint8_t { kTraining, kInference };

struct CaseField {
  const char* name;
  const char* group;
  const char* help;
};

[[nodiscard]] std::vector<CaseField> case_fields(Subject subject);

/// Equal nodes.
struct Hardware {
  const Gpu* gpu = nullptr;
  int gpus_per_node = 8;
  Fabric fabric;
  int nics = 1;
  std::optional<double> oversubscription;  ///< absent where only a rate is known, and no switches

  /// Enough nodes for `gpus`.
  [[nodiscard]] Network network(int gpus, const Catalog& catalog, const Constants& constants) const;
};

struct TrainingCase {
  Hardware hardware;
  TrainingJob job;
  LayoutChoices choices;
  std::vector<std::string> notes;
};

struct InferenceCase {
  Hardware hardware;
  ServiceDemand demand;
  std::optional<int> gpus, tp, pp;
  std::optional<double> concurrency;
  bool has_targets = false;
  std::vector<std::string> notes;
};

// These throw InputError.
[[nodiscard]] Hardware read_hardware(const Fields& fields, const Catalog& catalog);

/// The fewest GPUs, in powers of two, on which some layout fits.
[[nodiscard]] std::optional<int> fewest_gpus(const TrainingCase& question);

[[nodiscard]] std::string name_of(Sharding sharding);
[[nodiscard]] std::string name_of(Checkpointing checkpointing);

}  // namespace rackcast
