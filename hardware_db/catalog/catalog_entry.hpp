#pragma once

#include <string>
#include <vector>

#include "hardware_db/catalog/provenance.hpp"
#include "hardware_db/support/input_error.hpp"

namespace rackcast {

/// One value of the catalogue. A plan, a personal catalogue and a price list change the catalogue by lists of these.
struct CatalogEntry {
  std::string kind, id;
  std::string field;     ///< `kBasedOn` makes a new record, as a copy of the one that `value` names
  std::string value;     ///< a number, a range as in "100..150", text, or yes or no
  std::string currency;  ///< of a price
  Provenance provenance{"your own figure", "", "plan"};

  [[nodiscard]] bool has_place_of(const CatalogEntry& other) const {
    return kind == other.kind && id == other.id && field == other.field;
  }
  [[nodiscard]] bool is_price() const { return !currency.empty() || kind == "currency"; }
  bool operator==(const CatalogEntry&) const = default;
};

inline constexpr const char* kBasedOn = "based_on";

[[nodiscard]] const std::vector<std::string>& catalog_kinds();

/// A change that makes no sense, with its index among the changes.
struct EntryError : InputError {
  EntryError(std::size_t at, const std::string& cause_and_fix) : InputError(cause_and_fix), index(at) {}
  std::size_t index;
};

// Of the built-in catalogue with these changes. They throw EntryError.

/// As one JSON object.
[[nodiscard]] std::string catalog_text(const std::vector<CatalogEntry>& changes);
/// Every value.
[[nodiscard]] std::vector<CatalogEntry> catalog_values(const std::vector<CatalogEntry>& changes);

/// Replaces the entry for the same value, or else appends.
void put_entry(std::vector<CatalogEntry>& entries, const CatalogEntry& entry);

}  // namespace rackcast
