#pragma once

#include "hardware_db/calibration/profile.hpp"
#include "hardware_db/catalog/catalog.hpp"

// Applies the measured values of calibration profiles to the catalogue.
namespace rackcast {

/// A measured value (`after`), and the catalogue value that it replaces (`before`).
struct ValueChange {
  std::string kind, id, field, name, unit;
  double before = 0, after = 0;
  std::optional<double> low, high;  ///< the 95% interval of the measured value
  Provenance provenance;
};

/// Pairs a measured value with the catalogue's. Throws InputError for a record or a field that the catalogue lacks.
[[nodiscard]] ValueChange change_of(const MeasuredValue& value, const Catalog& catalog);

/// A catalogue to which profiles have been applied.
struct MeasuredCatalog {
  Catalog catalog;
  std::vector<ValueChange> changes;
  std::vector<std::string> warnings;  ///< about the profile files; each starts with the file's name
};

/// Loads the profiles and applies them to a copy of the catalogue. If two give the same value, the later one wins.
/// Throws InputError.
[[nodiscard]] MeasuredCatalog with_profiles(const Catalog& catalog, const std::vector<std::filesystem::path>& files);

}  // namespace rackcast
