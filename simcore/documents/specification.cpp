#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/documents/document_types.hpp"
#include "simcore/documents/writers.hpp"
#include "simcore/procurement/quotes.hpp"
#include "simcore/reports/money_report.hpp"

namespace rackcast::doc {

Document specification(const Dossier& dossier, const Catalog& catalog) {
  const bool is_named = document_type(dossier.kind).names_products;
  const Requirements requirements = requirements_of(dossier.plan, dossier.candidate(), catalog);
  // The names of a plan and of its candidates often hold a product's.
  Document document{
      "Technical specification for a GPU cluster", is_named ? dossier.plan.name : "", {}, requirements.warnings};
  const Audit& audit = dossier.comparison.workload;
  document.heading("Scope");
  document.say(
      fmt::format("This is for the supply, installation and support of a system for GPU computing, as one lot. It is "
                  "to serve for {} years, and to run about "
                  "{} jobs a year, of which the largest use {}.",
                  dossier.comparison.years,
                  grouped(to_number(fmt::format("{:.2g}", static_cast<double>(audit.jobs) * kYear.value() /
                                                              std::max(audit.span_s, kDay.value())))
                              .value_or(0)),
                  counted(static_cast<std::size_t>(std::ceil(audit.largest_job)), "GPU")));
  document.list({"Must: an offer that does not meet it is excluded.", "Should: an offer that meets it scores more.",
                 "Option: to be priced separately, and ordered at the buyer's choice."});
  document.say(
      "Rates are to be measured on the delivered system, on dense data. Peak figures from a datasheet do not count. "
      "Bidders answer each line in the response workbook.");
  document.gap(
      "the buyer, the address and access for delivery, the electrical supply, any cooling water, and the dates of the "
      "procedure.");
  if (std::ranges::any_of(dossier.candidate().cluster.nodes, &NodeGroupSpec::owned))
    document.gap("the equipment that is there already, with which the new must work.");
  document.heading("Requirements");
  for (auto line = requirements.lines.begin(); line != requirements.lines.end();) {
    const std::string& section = line->section;
    const std::string number(split_once(line->number, '.').first);
    Sheet sheet{fmt::format("{}. {}", number, section),
                fmt::format("{} {}", number, section),
                {"No.", "Level", "Requirement", "Value"},
                "l",
                {},
                {3, 4, 28, 10}};
    for (; line != requirements.lines.end() && line->section == section; ++line)
      sheet.rows.push_back({text(line->number), text(line->level), text(line->text),
                            text(line->bound().empty() ? "yes" : line->bound())});
    document.add(sheet);
  }
  document.heading("Award");
  const TenderSpec& weights = dossier.plan.tender;
  const double all = weights.cost + weights.throughput + weights.energy + weights.should;
  document.say(
      "Offers are brought to the same scope, currency and years. Whatever an offer leaves unpriced is estimated, and "
      "never counted as nothing.");
  document.add(
      Sheet{"Criteria",
            "Criteria",
            {"Criterion", "Weight (%)"},
            "lr",
            {{text("Cost of buying and running the system"), number(100 * weights.cost / all, 1)},
             {text("Throughput on the buyer's workload, as simulated"), number(100 * weights.throughput / all, 1)},
             {text("Energy used for that workload"), number(100 * weights.energy / all, 1)},
             {text("Share of the \"should\" requirements that are met"), number(100 * weights.should / all, 1)},
             {text("Total"), number(100, 1, sum_above(4))}}});
  if (!is_named) return document;
  document.heading("Reference design: " + dossier.result().name);
  document.say(
      "The requirements were drawn from this design. Each product that it names stands for itself or an equivalent.");
  add_bill(document, dossier);
  document.add(Figure{Figure::Kind::kRacks, "Each kind of rack from the front, to scale."});
  TextTable racks = rack_table(dossier.result());
  racks.title = "Racks";
  document.add(sheet_of(racks, "Racks"));
  return document;
}

Document response(const Dossier& dossier, const Catalog& catalog) {
  Document document{.title = "Bidder's response", .is_a_form = true};
  document.heading("How to answer");
  document.list({"Fill in the column \"Offered\", and leave the others as they are.",
                 "Give a number in the unit shown, with no thousands separators, or else yes or no.",
                 "Give prices without tax. Write \"included\" for one that is part of another. A price that is left "
                 "empty will be estimated.",
                 "Return the workbook, or its sheet \"Response\" as CSV."});
  Sheet sheet{"Response", "Response", {"No.", "Key", "Level", "Requirement", "Answer in", "Offered"}, "l"};
  const auto ask = [&](const std::string& key, const std::string& question, const std::string& unit) {
    sheet.rows.push_back({{}, text(key), {}, text(question), text(unit), {}});
  };
  ask("bidder", "The bidder's name", "words");
  ask("currency", "The currency of all prices", "a code, as in " + dossier.comparison.currency);
  for (const PricedPart& part : priced_parts())
    ask(part.key, fmt::format("Price: {}", lowercase(part.name)), "that currency");
  ask(kSupportKey, "Price: support for each year after the warranty", "that currency");
  for (const Requirement& line : requirements_of(dossier.plan, dossier.candidate(), catalog).lines) {
    if (line.key.ends_with(".count"))
      ask(line.key.substr(0, line.key.find('.')) + ".model", line.section + ": the model of GPU", "words");
    const std::string bound = line.bound();
    sheet.rows.push_back({text(line.number),
                          text(line.key),
                          text(line.level),
                          text(bound.empty() ? line.text : line.text + ": " + bound),
                          text(bound.empty()       ? "yes or no"
                               : line.unit.empty() ? "a number"
                                                   : line.unit),
                          {}});
  }
  document.add(sheet);
  return document;
}

}  // namespace rackcast::doc
