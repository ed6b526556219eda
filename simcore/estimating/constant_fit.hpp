#pragma once

#include "simcore/estimating/measurement_tables.hpp"

// Members are named as their keys in the JSON.
namespace rackcast {

struct Accuracy {
  std::string name;
  std::size_t cases = 0;
  Errors fitted;
  std::optional<Errors> held_out;  ///< with each source predicted by constants fitted without it
};

struct Prediction {
  std::string source;
  double measured = 0, predicted = 0;
};

struct SeriesFit {
  std::string unit;
  Accuracy overall;
  std::vector<Accuracy> by_source;
  std::map<std::string, std::size_t> left_out;
  std::vector<Prediction> predictions;
};

/// A job class's shares. Here it is each GPU that is held out in turn.
struct ClassFit {
  Accuracy accuracy;
  std::string evidence;
  double tensor_share = 0, fp32_share = 0, memory_share = 0;
};

struct Refit {
  std::map<std::string, double> constants;
  std::vector<SeriesFit> series;
  std::vector<ClassFit> classes;
};

/// Fits every constant afresh from its guess, and then the job classes that have evidence. Throws InputError.
[[nodiscard]] Refit refit(const MeasurementTables& tables, const Catalog& catalog);

/// As resources/catalog/constants.json holds them.
[[nodiscard]] std::string constants_file(const Refit& fit, const std::string& date);

}  // namespace rackcast
