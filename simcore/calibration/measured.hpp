#pragma once

#include "hardware_db/calibration/profile.hpp"
#include "hardware_db/catalog/catalog.hpp"

// How a profile's values enter the catalogue.
namespace rackcast {

/// A measured value beside what the catalogue alone would have the models use.
struct ValueChange {
  std::string kind, id, field, name, unit;
  double before = 0, after = 0;
  std::optional<double> low, high;
  Provenance provenance;
};

/// Throws InputError for a record or a field that the catalogue lacks.
[[nodiscard]] ValueChange change_of(const MeasuredValue& value, const Catalog& catalog);

struct MeasuredCatalog {
  Catalog catalog;
  std::vector<ValueChange> changes;
  std::vector<std::string> warnings;  ///< each starts with its profile's name
};

/// Where two profiles give the same value, the later one counts. Throws InputError.
[[nodiscard]] MeasuredCatalog with_profiles(const Catalog& catalog, const std::vector<std::filesystem::path>& files);

}  // namespace rackcast
