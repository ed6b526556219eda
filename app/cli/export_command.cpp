#include <fmt/core.h>

#include "app/cli/commands.hpp"
#include "app/cli/terminal.hpp"
#include "hardware_db/support/os.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/documents/dossier.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/procurement/funder.hpp"

namespace rackcast::cli {
namespace {

Dossier dossier_of(const Arguments& arguments, DocumentKind kind, const Catalog& catalog) {
  Plan plan = plan_to_compare(arguments, catalog);
  plan.grant.funder = arguments.funder.value_or(plan.grant.funder);
  if (!arguments.quotes.empty()) plan.tender.quotes = arguments.quotes;
  refuse_to_overwrite_input(arguments, plan);
  ProgressBar bar(arguments.progress);
  ForkingSimulator simulator;
  use_cache(arguments, simulator);
  return gather({kind, arguments.candidate, arguments.draws}, plan, catalog, simulator,
                [&](double share) { bar.show(share); });
}

void check_flags(const Arguments& arguments, DocumentKind kind, const std::string& out) {
  const std::vector<std::string> endings{".pdf", ".docx", ".xlsx", ".html", "/"};
  if (std::ranges::none_of(endings, [&](const std::string& ending) { return lowercase(out).ends_with(ending); }))
    throw InputError(out, "the name does not say the format. End it in .pdf, .docx, .xlsx or .html.");
  const std::filesystem::path folder = std::filesystem::absolute(out).parent_path();
  if (std::error_code absent; !std::filesystem::is_directory(folder, absent))
    throw InputError(out, "its folder is not there. Make it, or choose another.");
  if (arguments.funder && kind != DocumentKind::kBudget)
    throw InputError("--funder", "only a budget has one. Give --document budget.");
  if (!arguments.quotes.empty() && kind != DocumentKind::kQuotes)
    throw InputError("--quote", "only their evaluation reads quotes. Give --document quotes.");
  if (arguments.draws && kind != DocumentKind::kComparison && kind != DocumentKind::kBudget)
    throw InputError("--draws", "only a comparison and a budget show ranges. Leave it out.");
}

}  // namespace

int run_export(const Arguments& arguments) {
  const auto name = std::ranges::find(document_names(), arguments.document);
  if (name == document_names().end())
    throw InputError("--document", unknown("document", arguments.document, document_names()));
  const auto kind = static_cast<DocumentKind>(name - document_names().begin());
  const std::string out = arguments.out.value_or("");
  check_flags(arguments, kind, out);
  const Catalog catalog = personal_catalog();
  const Dossier dossier = dossier_of(arguments, kind, catalog);
  const ExportReport report{out, write_document(dossier, catalog).warnings};
  const auto reply = os::call(
      {(os::own_program().parent_path() / "rackcast-desktop").string(), "--draw", arguments.paper, out}, pack(dossier));
  if (!reply)
    throw std::runtime_error(
        "documents are drawn by rackcast-desktop, which could not be started. Build it, and keep it beside rackcast.");
  const std::string complaint(trimmed(reply->text));
  if (reply->status == 2) throw InputError(complaint);
  if (reply->signal != 0)
    throw std::runtime_error(
        fmt::format("{}: not written, since drawing was stopped by signal {}. Run it again.", out, reply->signal));
  if (reply->status != 0)
    throw std::runtime_error(complaint.starts_with(out) ? complaint : out + " was not written. " + complaint);
  if (arguments.json) fmt::print("{}", to_json_text(report));
  print_warnings(report.warnings);
  return 0;
}

int run_quotes(const Arguments& arguments) {
  const Catalog catalog = personal_catalog();
  const doc::Document document = write_document(dossier_of(arguments, DocumentKind::kQuotes, catalog), catalog);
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

int run_funder(const Arguments& arguments) {
  fmt::print("{}", funder_text(arguments.funder.value_or("")));
  return 0;
}

}  // namespace rackcast::cli
