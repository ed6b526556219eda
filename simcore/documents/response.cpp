// The bidder's response form. `Quote` reads it back by the columns "Key" and "Offered", so those must keep their names.
#include "hardware_db/support/text.hpp"
#include "simcore/documents/document_writers.hpp"
#include "simcore/procurement/quotes.hpp"

namespace rackcast::doc {

Document response(const Dossier& dossier, const Catalog& catalog) {
  Document document{.title = "Bidder's response", .is_a_form = true};
  document.heading("How to answer");
  document.list(
      {"Fill in the column \"Offered\", and leave the others as they are.",
       "Give a number in the unit shown, with no thousands separators, or else yes or no.",
       "Give prices without tax. Write \"included\" for a price that is part of another. A price that is left "
       "empty will be estimated.",
       "Return the workbook, or its sheet \"Response\" as CSV."});
  Sheet sheet{"Response", "Response", {"No.", "Key", "Level", "Requirement", "Answer in", "Offered"}, "l"};
  const auto ask = [&](const std::string& key, const std::string& question, const std::string& unit) {
    sheet.rows.push_back({{}, text(key), {}, text(question), text(unit), {}});
  };
  ask("bidder", "Name of the bidder", "text");
  ask("currency", "Currency of all prices", "a code, such as " + dossier.comparison.currency);
  for (const PricedPart& part : priced_parts()) ask(part.key, "Price: " + lowercase(part.name), "quote currency");
  ask(kSupportKey, "Price: support per year after the warranty", "quote currency");
  for (const Requirement& line : draft_requirements(dossier.plan, dossier.candidate(), catalog).lines) {
    if (const auto prefix = line.starts_node_group()) ask(*prefix + "model", line.section + ": GPU model", "text");
    const std::string unit = !line.least && !line.most ? "yes or no" : line.unit.empty() ? "a number" : line.unit;
    sheet.rows.push_back(
        {text(line.number), text(line.key), text(line.level), text(line.text_with_bound()), text(unit), {}});
  }
  document.add(sheet);
  return document;
}

}  // namespace rackcast::doc
