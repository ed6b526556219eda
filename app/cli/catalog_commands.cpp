#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/cli/terminal.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/reports/money_report.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::cli {
namespace {

using Entries = std::vector<CatalogEntry>;

/// Nothing is written unless the plan would open again.
void save_checked(Plan& plan, const std::string& file, const Catalog& base) {
  [[maybe_unused]] const Plan sound = parse_plan(to_json_text(plan, {}), file, {}, base);
  keep_prices(plan, base, today());
  save_plan(plan, file);
}

/// Edits the entries of the plan that `--plan` names, or else the personal ones.
int change_entries(const Arguments& arguments, const std::function<void(Entries&, const Catalog&)>& change) {
  const Catalog base = personal_catalog();
  if (arguments.plan) {
    Plan plan = load_plan(*arguments.plan, base);
    change(plan.catalog, *catalog_of(plan, base));
    save_checked(plan, *arguments.plan, base);
    print_table(entries_table("The figures of " + *arguments.plan, plan.catalog));
  } else {
    Entries entries = base.entries;
    change(entries, base);
    save_entries(entries, personal_catalog_file());
    print_table(entries_table("Your figures, in " + personal_catalog_file().string(), entries));
  }
  return 0;
}

}  // namespace

int run_catalog_show(const Arguments& arguments) {
  const Catalog base = personal_catalog();
  const Plan plan = arguments.plan ? load_plan(*arguments.plan, base) : Plan{};
  const auto& [kind, id] = std::pair(arguments.entry.kind, arguments.entry.id);
  if (!kind.empty() && std::ranges::count(catalog_kinds(), kind) == 0)
    throw InputError(unknown("kind", kind, catalog_kinds()));
  Entries values = catalog_values(catalog_of(plan, base)->entries);
  std::erase_if(values, [&](const CatalogEntry& value) {
    return !arguments.entry.kind.empty() && value.kind != arguments.entry.kind;
  });
  if (!id.empty()) {
    std::vector<std::string> ids;
    for (const CatalogEntry& value : values) {
      if (ids.empty() || ids.back() != value.id) ids.push_back(value.id);
    }
    if (std::ranges::count(ids, id) == 0) throw InputError(unknown(kind, id, ids));
    std::erase_if(values, [&](const CatalogEntry& value) { return value.id != arguments.entry.id; });
  }
  if (arguments.json) {
    fmt::print("{}", entries_text(values));
    return 0;
  }
  print_table(id.empty() ? records_table(values, kind.empty() ? "gpu" : kind) : entries_table(kind + ' ' + id, values));
  if (!kind.empty()) return 0;
  if (!base.entries.empty())
    print_table(entries_table("Your figures, in " + personal_catalog_file().string(), base.entries));
  if (const auto changes = price_changes(plan, base); !changes.empty()) print_table(changes_table(changes));
  print_paragraph("\"rackcast catalog show KIND [ID]\" shows more. The kinds are " + listed(catalog_kinds(), "and") +
                  '.');
  return 0;
}

int run_catalog_set(const Arguments& arguments) {
  CatalogEntry entry = arguments.entry;
  if (entry.provenance.as_of.empty()) entry.provenance.as_of = today();
  return change_entries(arguments, [&](Entries& entries, const Catalog&) { put_entry(entries, entry); });
}

int run_catalog_unset(const Arguments& arguments) {
  const CatalogEntry& which = arguments.entry;
  return change_entries(arguments, [&](Entries& entries, const Catalog&) {
    const auto matches = [&](const CatalogEntry& e) {
      return e.kind == which.kind && e.id == which.id && (which.field.empty() || e.field == which.field);
    };
    if (std::erase_if(entries, matches) == 0)
      throw InputError(in_quotes(which.id), "you have no such figure here. Check the kind, the field and --plan.");
  });
}

int run_catalog_import(const Arguments& arguments) {
  const std::string& currency = arguments.entry.currency;
  return change_entries(arguments, [&](Entries& entries, const Catalog& catalog) {
    for (const CatalogEntry& entry :
         read_price_list(arguments.price_list, currency.empty() ? std::nullopt : std::optional(currency), catalog))
      put_entry(entries, entry);
  });
}

int run_catalog_keep(const Arguments& arguments) {
  const Catalog base = personal_catalog();
  const std::string file = arguments.plan.value_or("");
  Plan plan = load_plan(file, base);
  save_checked(plan, file, base);
  fmt::print("The plan keeps {}.\n", counted(plan.prices.value_or(KeptPrices{}).entries.size(), "value"));
  return 0;
}

int run_catalog_refresh(const Arguments& arguments) {
  const Catalog base = personal_catalog();
  const std::string file = arguments.plan.value_or("");
  Plan plan = load_plan(file, base);
  const auto changes = price_changes(plan, base);
  refresh_prices(plan, base, today());
  save_checked(plan, file, base);
  if (!changes.empty()) print_table(changes_table(changes));
  fmt::print("The plan now has today's prices, with {} changed.\n", counted(changes.size(), "value"));
  return 0;
}

}  // namespace rackcast::cli
