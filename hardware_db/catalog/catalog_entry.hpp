#pragma once

#include <string>
#include <vector>

#include "hardware_db/catalog/provenance.hpp"
#include "hardware_db/support/input_error.hpp"

namespace rackcast {

/// One catalogue value in text form. Plans, personal catalogues and price lists override the catalogue with lists of
/// these.
struct CatalogEntry {
  std::string kind, id;  ///< the record; `kind` is one of `catalog_kinds()`
  std::string field;     ///< the field to set; `kBasedOn` creates the record as a copy of the one named in `value`
  std::string value;     ///< a number, a range such as "100..150", text, "yes" or "no"
  std::string currency;  ///< empty unless the value is a price
  Provenance provenance{"your own figure", "", "plan"};

  /// Returns whether both entries set the same field of the same record.
  [[nodiscard]] bool has_place_of(const CatalogEntry& other) const {
    return kind == other.kind && id == other.id && field == other.field;
  }
  /// Returns whether the entry is a price or an exchange rate.
  [[nodiscard]] bool is_price() const { return !currency.empty() || kind == "currency"; }
  bool operator==(const CatalogEntry&) const = default;
};

inline constexpr const char* kBasedOn = "based_on";

/// Lists the kinds of record that an entry can name, such as "gpu" and "offer".
[[nodiscard]] const std::vector<std::string>& catalog_kinds();

/// Reports an invalid override. `index` is its position in the list of overrides.
struct EntryError : InputError {
  EntryError(std::size_t at, const std::string& cause_and_fix) : InputError(cause_and_fix), index(at) {}
  std::size_t index;
};

/// Returns the built-in catalogue, with `changes` applied, as the text of one JSON object. Throws EntryError.
[[nodiscard]] std::string catalog_text(const std::vector<CatalogEntry>& changes);
/// Lists every value of the built-in catalogue, with `changes` applied. Throws EntryError.
[[nodiscard]] std::vector<CatalogEntry> catalog_values(const std::vector<CatalogEntry>& changes);

/// Adds `entry` to the list, replacing any entry for the same field of the same record.
void put_entry(std::vector<CatalogEntry>& entries, const CatalogEntry& entry);

}  // namespace rackcast
