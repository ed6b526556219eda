#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands/commands.hpp"
#include "app/cli/output_options.hpp"
#include "app/cli/terminal.hpp"
#include "hardware_db/catalog/entry_reader.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/price_import/new_gpu.hpp"
#include "simcore/planning/plan/price_import/own_figure.hpp"
#include "simcore/planning/plan/price_import/price_import.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/planning/plan/saving.hpp"
#include "simcore/reports/money_report.hpp"
#include "simcore/reports/procurement_text.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::cli {
namespace {

using CatalogEntries = std::vector<CatalogEntry>;

void add_target_plan_flag(CLI::App& command, std::optional<std::string>& plan) {
  add_value(command, "--plan", "PLAN", plan, "Change this plan instead of your personal catalogue");
}

std::string kind_help() { return "The kind of record: " + listed(catalog_kinds(), "or"); }

/// Prints a table of entries, in which imported cloud offers are only counted.
void print_entries(const std::string& title, CatalogEntries entries) {
  const std::size_t imported = std::erase_if(entries, is_imported_offer);
  if (!entries.empty() || imported == 0) print_table(entries_table(title, entries));
  if (imported == 0) return;
  print_paragraph(
      fmt::format("There are also {} from SkyPilot files. \"rackcast catalog show offer\" lists the offers.",
                  counted(imported, "value")));
}

void print_personal_entries(const CatalogEntries& entries) {
  print_entries("Your personal catalogue, in " + personal_catalog_file().string(), entries);
}

using EntryChange = std::function<void(CatalogEntries&, const Catalog&)>;

/// Changes the entries of a plan, or of the personal catalogue if no plan is named, and returns them. `change` is also
/// given the catalogue with those entries applied.
CatalogEntries save_change(const std::optional<std::string>& plan_file, const EntryChange& change) {
  if (!plan_file)
    return update_personal_catalog([&](CatalogEntries& entries) { change(entries, Catalog::with(entries)); });
  const Catalog base = personal_catalog();
  return update_plan(*plan_file, base, [&](Plan& plan) { change(plan.catalog, *catalog_of(plan, base)); }).catalog;
}

void print_saved_entries(const std::optional<std::string>& plan_file, const CatalogEntries& entries) {
  plan_file ? print_entries("Catalogue entries in " + *plan_file, entries) : print_personal_entries(entries);
}

/// Saves a change to the entries, and prints the result.
int change_entries(const std::optional<std::string>& plan_file, const EntryChange& change) {
  print_saved_entries(plan_file, save_change(plan_file, change));
  return 0;
}

struct CatalogShowOptions {
  std::string kind, id;
  std::optional<std::string> plan;
  bool json = false;
};

void add_catalog_show_flags(CLI::App& command, CatalogShowOptions& options) {
  command.add_option("KIND", options.kind, kind_help());
  command.add_option("ID", options.id, "The record to show in full");
  add_value(command, "--plan", "PLAN", options.plan, "Apply this plan's kept prices and its own entries");
  add_json_flag(command, options.json);
}

/// Returns the values with the requested kind and id. Throws InputError if either is unknown.
CatalogEntries selected_values(const Catalog& catalog, const CatalogShowOptions& options) {
  CatalogEntries values = catalog_values(catalog.entries);
  if (!options.kind.empty()) {
    if (std::ranges::count(catalog_kinds(), options.kind) == 0)
      throw InputError(unknown("kind", options.kind, catalog_kinds()));
    std::erase_if(values, [&](const CatalogEntry& value) { return value.kind != options.kind; });
  }
  if (options.id.empty()) return values;
  std::vector<std::string> ids;
  for (const CatalogEntry& value : values) {
    if (ids.empty() || ids.back() != value.id) ids.push_back(value.id);
  }
  if (std::ranges::count(ids, options.id) == 0) throw InputError(unknown(options.kind, options.id, ids));
  std::erase_if(values, [&](const CatalogEntry& value) { return value.id != options.id; });
  return values;
}

int run_catalog_show(const CatalogShowOptions& options) {
  const Catalog base = personal_catalog();
  const Plan plan = options.plan ? load_plan(*options.plan, base) : Plan{};
  const CatalogEntries values = selected_values(*catalog_of(plan, base), options);
  if (options.json) {
    fmt::print("{}", entries_text(values));
    return 0;
  }
  print_table(options.id.empty() ? records_table(values, options.kind.empty() ? "gpu" : options.kind)
                                 : entries_table(options.kind + ' ' + options.id, values));
  if (!options.kind.empty()) return 0;
  if (!base.entries.empty()) print_personal_entries(base.entries);
  if (const auto changes = price_changes(plan, base); !changes.empty()) print_table(changes_table(changes));
  print_paragraph("\"rackcast catalog show KIND [ID]\" shows more. The kinds are " + listed(catalog_kinds(), "and") +
                  '.');
  return 0;
}

/// Sets up `catalog` with no subcommand, which acts as `catalog show`.
void add_catalog_flags(CLI::App& command, CatalogShowOptions& /*options*/) {
  command.footer(
      "Examples:\n  rackcast catalog show gpu H100-SXM\n"
      "  rackcast catalog set gpu L40S price 7400 --currency EUR --source \"quote 12\"\n"
      "  rackcast catalog add-gpu X200 --like B200 --memory 288 --price 45k\n"
      "  rackcast catalog quote plan.json site.electricity_per_kwh 0.21\n"
      "  rackcast catalog import quote.csv --plan plan.json\n"
      "  rackcast catalog import vms.csv --provider AWS --region eu-central-1");
}

struct CatalogSetOptions {
  CatalogEntry entry;
  std::optional<std::string> plan;
};

void add_catalog_set_flags(CLI::App& command, CatalogSetOptions& options) {
  CatalogEntry& entry = options.entry;
  command.add_option("KIND", entry.kind, kind_help())->required();
  command.add_option("ID", entry.id, "The record to change")->required();
  command.add_option("FIELD", entry.field, "The field, as \"catalog show\" names it")->required();
  command.add_option("VALUE", entry.value, "A number, a range such as 100..150, or text")->required();
  add_value(command, "--source", "TEXT", entry.provenance.source, "Where the value comes from");
  add_value(command, "--as-of", "DATE", entry.provenance.as_of, "The date of the value (default: today)");
  add_value(command, "--currency", "CODE", entry.currency, "The currency, if the value is a price");
  add_target_plan_flag(command, options.plan);
}

int run_catalog_set(const CatalogSetOptions& options) {
  CatalogEntry entry = options.entry;
  if (entry.provenance.as_of.empty()) entry.provenance.as_of = today();
  return change_entries(options.plan, [&](CatalogEntries& entries, const Catalog& catalog) {
    try {
      put_entry(entries, EntryReader(catalog).read(entry, DecimalMark::kUnknown));
    } catch (const InputError& error) {
      throw InputError(printable(fmt::format("{} {}, {}", entry.kind, entry.id, entry.field)), error.what());
    }
  });
}

struct CatalogUnsetOptions {
  std::string kind, id, field;
  std::optional<std::string> plan;
};

void add_catalog_unset_flags(CLI::App& command, CatalogUnsetOptions& options) {
  command.add_option("KIND", options.kind, kind_help())->required();
  command.add_option("ID", options.id, "The record to restore")->required();
  command.add_option("FIELD", options.field, "The field to restore (default: all)");
  add_target_plan_flag(command, options.plan);
}

int run_catalog_unset(const CatalogUnsetOptions& options) {
  const auto matches = [&](const CatalogEntry& entry) {
    return entry.kind == options.kind && entry.id == options.id &&
           (options.field.empty() || entry.field == options.field);
  };
  return change_entries(options.plan, [&](CatalogEntries& entries, const Catalog&) {
    if (std::erase_if(entries, matches) == 0)
      throw InputError(in_quotes(options.id),
                       "there is no override of yours to remove. Check the kind, the field and --plan.");
  });
}

struct CatalogImportOptions {
  std::string file;
  PriceImportOptions reading;
  std::optional<std::string> plan;
};

void add_catalog_import_flags(CLI::App& command, CatalogImportOptions& options) {
  command
      .add_option(
          "FILE", options.file,
          "CSV with the columns id and price, or id, field and value; a bidder's response form; or SkyPilot's vms.csv")
      ->required();
  add_value(command, "--currency", "CODE", options.reading.currency,
            "The currency of prices for which the file gives none");
  add_value(command, "--provider", "NAME", options.reading.provider,
            "The cloud provider of a SkyPilot file (default: from the file's name or folder)");
  add_comma_list(command, "--region", options.reading.regions,
                 "The regions to take from a SkyPilot file (default: all)");
  add_target_plan_flag(command, options.plan);
}

/// A response form prices a whole system rather than items of the catalogue, so it becomes a candidate.
int import_response(const CatalogImportOptions& options) {
  (void)Quote(options.file);
  if (!options.plan)
    throw InputError(options.file,
                     "this is a bidder's response, which becomes a candidate. Name its plan with --plan.");
  if (options.reading.currency || options.reading.provider || !options.reading.regions.empty())
    throw InputError(options.file, "this is a bidder's response. Leave out --currency, --provider and --region.");
  const Catalog base = personal_catalog();
  BidCandidate bid;
  update_plan(*options.plan, base, [&](Plan& plan) { bid = add_bid_candidate(plan, options.file, {}, base); });
  print_list(bid.name, describe_bid_candidate(bid));
  return 0;
}

int run_catalog_import(const CatalogImportOptions& options) {
  if (is_response_form(options.file)) return import_response(options);
  PriceImport imported;
  const CatalogEntries saved = save_change(options.plan, [&](CatalogEntries& entries, const Catalog& catalog) {
    imported = import_prices(options.file, options.reading, catalog);
    put_entries(entries, imported.entries);
  });
  if (imported.summary.empty()) {
    print_saved_entries(options.plan, saved);
  } else {
    print_paragraph(fmt::format("{} They are saved in {}.", imported.summary,
                                options.plan.value_or(personal_catalog_file().string())));
  }
  print_list("Notes", imported.notes);
  return 0;
}

struct CatalogAddGpuOptions {
  NewGpu gpu;
  std::optional<std::string> plan, currency;
};

void add_catalog_add_gpu_flags(CLI::App& command, CatalogAddGpuOptions& options) {
  NewGpu& gpu = options.gpu;
  command.add_option("NAME", gpu.name, "The name of the new GPU")->required();
  add_value(command, "--like", "GPU", gpu.similar, "The most similar GPU, which gives every value that is left out")
      ->required();
  add_number(command, "--memory", "GB", gpu.memory_gb, {1, 1e5}, "Its memory");
  add_number(command, "--bandwidth", "GB/s", gpu.bandwidth_gbs, {1, 1e6}, "Its memory bandwidth");
  add_number(command, "--tflops", "N", gpu.tensor_tflops, {0.01, 1e6},
             "Its dense BF16 rate; FP8 and FP4 change in proportion");
  add_number(command, "--fp32-tflops", "N", gpu.fp32_tflops, {0.01, 1e6}, "Its FP32 rate");
  add_number(command, "--fp64-tflops", "N", gpu.fp64_tflops, {0.01, 1e6}, "Its FP64 rate");
  add_number(command, "--power", "W", gpu.power_w, {10, 1e5}, "Its power rating");
  add_number(command, "--price", "AMOUNT", gpu.price, {1, 1e12}, "The price of one GPU, without tax");
  add_value(command, "--server", "ID", gpu.server, "The similar GPU's server to copy (default: its usual one)");
  add_number(command, "--server-price", "AMOUNT", gpu.server_price, {1, 1e12},
             "The price of that server with its GPUs");
  add_value(command, "--currency", "CODE", options.currency,
            "The currency of the prices (default: the plan's, or EUR)");
  add_value(command, "--source", "TEXT", gpu.provenance.source, "Where the values come from");
  add_target_plan_flag(command, options.plan);
}

int run_catalog_add_gpu(const CatalogAddGpuOptions& options) {
  NewGpu gpu = options.gpu;
  const Plan plan = options.plan ? load_plan(*options.plan, personal_catalog()) : Plan{};
  gpu.currency = options.currency.value_or(plan.currency.value_or(kDefaultCurrency));
  gpu.provenance.as_of = today();
  return change_entries(options.plan, [&](CatalogEntries& entries, const Catalog& catalog) {
    put_entries(entries, new_gpu_entries(gpu, catalog));
  });
}

struct CatalogQuoteOptions {
  std::string plan;
  TypedFigure figure;
};

void add_catalog_quote_flags(CLI::App& command, CatalogQuoteOptions& options) {
  TypedFigure& figure = options.figure;
  command.add_option("PLAN", options.plan, "The plan file to update")->required();
  command.add_option("KEY", figure.key, "The input to replace, as \"compare --explain\" lists it")->required();
  command.add_option("VALUE", figure.text, "Your figure: the price of one item without tax, a number or a percentage")
      ->required();
  add_value(command, "--candidate", "NAME", figure.candidate,
            "The candidate, for a key that begins with nodes or storage (default: the first)");
  add_value(command, "--source", "TEXT", figure.provenance.source, "Where a price for the catalogue comes from");
}

int run_catalog_quote(const CatalogQuoteOptions& options) {
  TypedFigure figure = options.figure;
  figure.provenance.as_of = today();
  const Catalog base = personal_catalog();
  update_plan(options.plan, base, [&](Plan& plan) {
    try {
      use_own_figure(plan, figure, base);
    } catch (const InputError& error) {
      throw InputError(printable(figure.key), error.what());
    }
  });
  print_paragraph(fmt::format("{} now has your figure for {}.", options.plan, printable(figure.key)));
  return 0;
}

struct KeptPricesOptions {
  std::string plan;
};

void add_kept_prices_flags(CLI::App& command, KeptPricesOptions& options) {
  command.add_option("PLAN", options.plan, "The plan file to update")->required();
}

int run_catalog_keep(const KeptPricesOptions& options) {
  const Plan saved = update_plan(options.plan, personal_catalog(), [](Plan&) {});  // every save keeps the prices
  fmt::print("The plan keeps {}.\n", counted(saved.prices.value_or(KeptPrices{}).entries.size(), "value"));
  return 0;
}

int run_catalog_refresh(const KeptPricesOptions& options) {
  const Catalog base = personal_catalog();
  std::vector<PriceChange> changes;
  update_plan(options.plan, base, [&](Plan& plan) {
    changes = price_changes(plan, base);
    refresh_prices(plan, base, today());
  });
  if (!changes.empty()) print_table(changes_table(changes));
  fmt::print("The plan now has today's prices, with {} changed.\n", counted(changes.size(), "value"));
  return 0;
}

}  // namespace

Command catalog_command() {
  return make_command("catalog", "Show the catalogue of hardware and prices, and override its values",
                      add_catalog_flags, run_catalog_show);
}

Command catalog_show_command() {
  return make_command("catalog show", "List the records of one kind, or show one record with its sources",
                      add_catalog_show_flags, run_catalog_show);
}

Command catalog_set_command() {
  return make_command("catalog set", "Set one value, or copy a record by setting the field based_on",
                      add_catalog_set_flags, run_catalog_set);
}

Command catalog_unset_command() {
  return make_command("catalog unset", "Remove your changes to a record, or to one of its fields",
                      add_catalog_unset_flags, run_catalog_unset);
}

Command catalog_import_command() {
  return make_command("catalog import", "Import the prices in a quote, a price list or a SkyPilot catalogue file",
                      add_catalog_import_flags, run_catalog_import);
}

Command catalog_add_gpu_command() {
  return make_command("catalog add-gpu", "Add a GPU and its server, starting from a similar one",
                      add_catalog_add_gpu_flags, run_catalog_add_gpu);
}

Command catalog_quote_command() {
  return make_command("catalog quote", "Replace a price or a default of a plan with your own figure",
                      add_catalog_quote_flags, run_catalog_quote);
}

Command catalog_keep_command() {
  return make_command("catalog keep", "Save in a plan the prices that it uses, so that upgrades do not change them",
                      add_kept_prices_flags, run_catalog_keep);
}

Command catalog_refresh_command() {
  return make_command("catalog refresh", "Replace a plan's kept prices with the current ones", add_kept_prices_flags,
                      run_catalog_refresh);
}

}  // namespace rackcast::cli
