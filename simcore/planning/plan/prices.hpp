#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "hardware_db/support/json_field.hpp"
#include "simcore/planning/plan/plan.hpp"

// The layers of the catalogue. Each overrides those before it: the built-in catalogue, the personal catalogue, a plan's
// kept prices, and the plan's own entries.
namespace rackcast {

/// Returns the path of the personal catalogue: $RACKCAST_CATALOG, or else rackcast/catalog.json in the user's
/// configuration folder.
[[nodiscard]] std::filesystem::path personal_catalog_file();
/// Reads and validates a catalogue file. Returns no entries if the file does not exist. Throws InputError.
[[nodiscard]] std::vector<CatalogEntry> load_entries(const std::filesystem::path& file);
/// Validates the entries and replaces the file with them. Throws InputError. To change the personal catalogue, call
/// `update_personal_catalog` instead, which does not lose concurrent edits.
void save_entries(const std::vector<CatalogEntry>& entries, const std::filesystem::path& file);
/// Returns the built-in catalogue with the personal entries applied. Throws InputError.
[[nodiscard]] Catalog personal_catalog();

/// Reads a quote or price list from CSV. It needs the columns `id` and `price`, or `id`, `field` and `value`, and may
/// have `kind`, `currency`, `source` and `as_of`. `currency` applies to prices that name none. Throws InputError, which
/// names the line.
[[nodiscard]] std::vector<CatalogEntry> read_price_list(const std::filesystem::path& file,
                                                        const std::optional<std::string>& currency,
                                                        const Catalog& catalog);

/// Returns `base` with the plan's kept prices and own entries applied. Throws InputError.
[[nodiscard]] std::shared_ptr<const Catalog> catalog_of(const Plan& plan, const Catalog& base);

/// Copies into the plan's kept prices every price that the plan uses, and all personal entries. Values that are
/// already kept do not change. `date` is recorded if the plan had no kept prices.
void keep_prices(Plan& plan, const Catalog& base, const std::string& date);
/// Replaces the plan's kept prices with the current ones from `base`, and records `date`.
void refresh_prices(Plan& plan, const Catalog& base, const std::string& date);

/// A kept price, and the different value that the catalogue has now.
struct PriceChange {
  CatalogEntry kept, current;
};

/// Lists the kept prices that `refresh_prices` would change.
[[nodiscard]] std::vector<PriceChange> price_changes(const Plan& plan, const Catalog& base);

/// Reads the JSON array of catalogue entries at `key`. Throws InputError.
[[nodiscard]] std::vector<CatalogEntry> read_entries(const JsonField& parent, std::string_view key);
/// Converts an entry to JSON, leaving out the members that have their default value.
[[nodiscard]] nlohmann::ordered_json write_entry(const CatalogEntry& entry);
/// Returns the text of a catalogue file that holds these entries.
[[nodiscard]] std::string entries_text(const std::vector<CatalogEntry>& entries);

}  // namespace rackcast
