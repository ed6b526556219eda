#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "hardware_db/support/json_field.hpp"
#include "simcore/planning/plan/plan.hpp"

// Whose figures count. Later ones win: the built-in catalogue, the personal one, a plan's kept prices, and its own.
namespace rackcast {

/// $RACKCAST_CATALOG, or else rackcast/catalog.json in the user's configuration folder.
[[nodiscard]] std::filesystem::path personal_catalog_file();
/// None where the file is absent. These three throw InputError.
[[nodiscard]] std::vector<CatalogEntry> load_entries(const std::filesystem::path& file);
void save_entries(const std::vector<CatalogEntry>& entries, const std::filesystem::path& file);
[[nodiscard]] Catalog personal_catalog();

/// A quote or price list as CSV, with a column `id` and a column `price`, or `field` and `value`. It may have `kind`,
/// `currency`, `source` and `as_of` too. Throws InputError, naming the line.
[[nodiscard]] std::vector<CatalogEntry> read_price_list(const std::filesystem::path& file,
                                                        const std::optional<std::string>& currency,
                                                        const Catalog& catalog);

/// The catalogue that a plan's results rest on. Throws InputError.
[[nodiscard]] std::shared_ptr<const Catalog> catalog_of(const Plan& plan, const Catalog& base);

/// Adds to the plan's kept prices those that it uses and lacks, with all of the personal catalogue.
void keep_prices(Plan& plan, const Catalog& base, const std::string& date);
/// Replaces them by today's.
void refresh_prices(Plan& plan, const Catalog& base, const std::string& date);

struct PriceChange {
  CatalogEntry kept, current;
};

/// What refreshing would change.
[[nodiscard]] std::vector<PriceChange> price_changes(const Plan& plan, const Catalog& base);

// Their JSON.
[[nodiscard]] std::vector<CatalogEntry> read_entries(const JsonField& parent, std::string_view key);
[[nodiscard]] nlohmann::ordered_json write_entry(const CatalogEntry& entry);
/// As a catalogue file holds them.
[[nodiscard]] std::string entries_text(const std::vector<CatalogEntry>& entries);

}  // namespace rackcast
