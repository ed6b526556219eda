#include <fmt/core.h>

#include "app/cli/commands/commands.hpp"
#include "app/cli/dossier_options.hpp"
#include "app/cli/messages.hpp"
#include "app/cli/terminal.hpp"
#include "simcore/documents/document_inputs.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/plan/prices.hpp"

namespace rackcast::cli {
namespace {

void add_quotes_flags(CLI::App& command, DossierOptions& options) { options.add_flags(command); }

int run_quotes(const DossierOptions& options) {
  const Catalog catalog = personal_catalog();
  Plan plan = dated(options.plan.load_with_candidates(catalog));
  options.apply_to(plan);
  ForkingSimulator simulator;
  options.plan.use_cache(simulator);
  ProgressReporter progress(options.progress);
  const Dossier dossier =
      gather({DocumentKind::kQuotes, options.candidate}, plan, catalog, simulator, progress.callback());
  progress.finish();
  const doc::Document document = write_document(dossier, catalog);
  for (const doc::Block& block : document.blocks) {
    if (const auto* sheet = std::get_if<doc::Sheet>(&block)) print_table(table_of(*sheet));
    if (const auto* paragraph = std::get_if<doc::Paragraph>(&block)) {
      print_paragraph(paragraph->text);
      fmt::print("\n");
    }
  }
  print_warnings(document.warnings);
  return 0;
}

}  // namespace

Command quotes_command() {
  return make_command("quotes", "Check, price, simulate and score the bidders' responses", add_quotes_flags,
                      run_quotes);
}

}  // namespace rackcast::cli
