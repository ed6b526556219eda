// The evaluation of quotes. `evaluate_tender` does the checking, pricing and scoring, and this file lays them out.
#include <fmt/core.h>

#include <functional>

#include "hardware_db/support/text.hpp"
#include "simcore/documents/document_writers.hpp"
#include "simcore/reports/fleet_report.hpp"
#include "simcore/reports/procurement_text.hpp"

namespace rackcast::doc {
namespace {

/// Returns the name of a bid's cell. It holds the bid's index, because a bidder's name could be anything.
std::string bid_cell(const char* figure, std::size_t bid) { return fmt::format("{} {}", figure, bid); }

Cell answer_cell(const BidAnswer& answer) {
  if (!answer.meets) return text("not stated");
  Cell cell = text((*answer.meets ? "pass" : "FAIL") + (answer.offered ? fmt::format(" ({})", *answer.offered) : ""));
  cell.marks_failure = !*answer.meets;
  return cell;
}

/// Builds the tables, each of which has a column for every bid.
class BidTables {
 public:
  BidTables(const Dossier& dossier, const TenderEvaluation& tender)
      : dossier_(dossier), tender_(tender), bids_(tender.bids), currency_(dossier.comparison.currency) {}

  [[nodiscard]] Sheet scores() const {
    Sheet sheet = new_sheet("Scores", "Scores", {"Criterion", "Weight"}, "lr");
    add_criterion(sheet, {&Criteria::cost, "cost", "Like-for-like cost (" + currency_ + ')', 0});
    add_criterion(sheet, {&Criteria::throughput, "throughput",
                          "Throughput (" + dossier_.comparison.reference_gpu + " GPU-hours per year)", 0});
    add_criterion(sheet, {&Criteria::energy, "energy", "Energy (MWh)", 1});
    add_criterion(sheet, {&Criteria::should, "shoulds", "\"Should\" requirements met (%)", 0});
    const char* sum = "[-7,0]+[-5,0]+[-3,0]+[-1,0]";
    sheet.add_total(row({text("Total points"), number(100, 1, sum)}, [&](std::size_t bid) {
      return is_scored(bid) ? number(bids_[bid].points.sum(), 1, sum) : text(reason_not_scored(bids_[bid].status));
    }));
    return sheet;
  }

  [[nodiscard]] Sheet costs() const {
    Sheet sheet = new_sheet("Total cost, in " + currency_, "Costs", {"Item"}, "lr");
    for (std::size_t part = 0; part < priced_parts().size(); ++part)
      sheet.rows.push_back(
          row({text(priced_parts()[part].name)}, [&](std::size_t bid) { return money(bids_[bid].cost.parts[part]); }));
    const auto add = [&](const char* label, Money BidCost::* item) {
      sheet.rows.push_back(row({text(label)}, [&](std::size_t bid) { return money(bids_[bid].cost.*item); }));
    };
    add("Support after the warranty", &BidCost::support);
    add("Running costs", &BidCost::running);
    if (dossier_.plan.finance.tax_rate > 0) add("Tax", &BidCost::tax);
    const std::string sum = sum_above(sheet.rows.size());
    sheet.add_total(row({text("Total")},
                        [&](std::size_t bid) { return money(bids_[bid].cost.total, sum, bid_cell("total", bid)); }));
    return sheet;
  }

  [[nodiscard]] Sheet simulation() const {
    using Result = const CandidateResult&;
    Sheet sheet = new_sheet("Simulation of each offer", "Simulated", {"Figure"}, "lr");
    const auto add = [&](const char* label, Cell (*figure)(Result)) {
      sheet.rows.push_back(row({text(label)}, [&](std::size_t bid) { return figure(dossier_.others.at(bid)); }));
    };
    add("GPUs in year 1", [](Result result) { return number(result.gpus); });
    add("Offered load in year 1", [](Result result) { return text(percent(result.offered_load)); });
    add("95% of jobs start within, in the worst year", [](Result result) { return text(worst_wait_text(result)); });
    add("Jobs that cannot run in year 1",
        [](Result result) { return number(static_cast<double>(result.jobs_unrunnable)); });
    return sheet;
  }

  [[nodiscard]] Sheet compliance(const std::vector<Requirement>& requirements) const {
    Sheet sheet = new_sheet("Compliance matrix", "Compliance", {"No.", "Level", "Requirement"}, "l");
    for (std::size_t index = 0; index < requirements.size(); ++index) {
      const Requirement& line = requirements[index];
      sheet.rows.push_back(row({text(line.number), text(line.level), text(line.text_with_bound())},
                               [&](std::size_t bid) { return answer_cell(bids_[bid].answers[index]); }));
    }
    return sheet;
  }

 private:
  struct CriterionRow {
    double Criteria::* criterion;
    const char* name;  ///< of the cell with its weight
    std::string label;
    int decimals;
  };

  [[nodiscard]] bool is_scored(std::size_t bid) const { return bids_[bid].status == BidStatus::kScored; }

  [[nodiscard]] Sheet new_sheet(const std::string& title, const char* tab, std::vector<std::string> header,
                                const char* alignment) const {
    for (const Bid& bid : bids_) header.push_back(bid.bidder);
    return {title, tab, std::move(header), alignment};
  }

  /// Returns the given cells, followed by one for each bid.
  [[nodiscard]] std::vector<Cell> row(std::vector<Cell> cells, const std::function<Cell(std::size_t)>& cell_of) const {
    for (std::size_t bid = 0; bid < bids_.size(); ++bid) cells.push_back(cell_of(bid));
    return cells;
  }

  /// Adds a row with the bids' figures, and a row with their points. The formulas repeat `award_points`.
  void add_criterion(Sheet& sheet, const CriterionRow& spec) const {
    sheet.rows.push_back(row({text(spec.label), {}}, [&](std::size_t bid) {
      const std::string source = spec.criterion == &Criteria::cost ? '{' + bid_cell("total", bid) + '}' : "";
      return number(bids_[bid].figures.*spec.criterion, spec.decimals, source, bid_cell(spec.name, bid));
    }));
    std::string scored_cells;
    for (std::size_t bid = 0; bid < bids_.size(); ++bid) {
      if (is_scored(bid))
        scored_cells += fmt::format("{}{{{}}}", scored_cells.empty() ? "" : ",", bid_cell(spec.name, bid));
    }
    const std::string formula = lower_is_better(spec.criterion)
                                    ? fmt::format("{{{}}}*MIN({})/[-1,0]", spec.name, scored_cells)
                                    : fmt::format("{{{}}}*[-1,0]/MAX({},0.000000001)", spec.name, scored_cells);
    sheet.rows.push_back(
        row({text("    Points"), number(tender_.weights.*spec.criterion, 1, "", spec.name)}, [&](std::size_t bid) {
          return is_scored(bid) ? number(bids_[bid].points.*spec.criterion, 1, formula) : text("–");
        }));
  }

  const Dossier& dossier_;
  const TenderEvaluation& tender_;
  const std::vector<Bid>& bids_;
  const std::string& currency_;
};

std::string describe_winner(const Dossier& dossier, const TenderEvaluation& tender) {
  if (!tender.winner) return "No quote can be accepted as it stands.";
  const Bid& winner = tender.bids[*tender.winner];
  return fmt::format(
      "{} scores highest, with {} points and a total cost of {}.{}", in_quotes(winner.bidder),
      grouped(winner.points.sum(), 1), dossier.in_words(winner.cost.total),
      winner.is_provisional ? " This is provisional until the bidder supplies the missing answers." : "");
}

}  // namespace

Document quotes(const Dossier& dossier, const Catalog& catalog) {
  const Plan& plan = dossier.plan;
  const std::vector<Requirement> requirements = draft_requirements(plan, dossier.candidate(), catalog).lines;
  const TenderEvaluation tender = evaluate_tender(plan, requirements, load_quotes(plan), dossier.others, catalog);
  const BidTables tables(dossier, tender);

  Document document{"Evaluation of quotes", plan.name, {}, describe_procurement_findings(tender.findings)};
  document.heading("Result");
  document.say(describe_winner(dossier, tender), Paragraph::Style::kLead);
  document.add(tables.scores());
  document.note("On each criterion the best quote gets the full weight, and the others get points in proportion.");
  for (const Bid& bid : tender.bids) {
    std::string summary = bid.bidder + ':';
    for (const Finding& finding : bid.findings) summary += ' ' + describe_procurement_finding(finding);
    document.list({summary});
  }
  document.heading("Like-for-like costs");
  document.add(tables.costs());
  document.note(fmt::format(
      "Costs cover {} years, undiscounted, with no residual value, and at the catalogue's exchange rates. Running "
      "costs come from replaying the workload on each offer. Hardware that a quote leaves unpriced is priced from the "
      "catalogue. Unpriced installation is taken from the highest other quote, or else as {} of the hardware.",
      dossier.comparison.years, percent(kDefaultInstallationShare)));
  if (plan.existing || !dossier.result().later_purchases.empty())
    document.note(
        "Each offer is simulated as part of the whole fleet, so running costs, throughput and energy include the "
        "hardware that is not part of this tender.");
  document.heading("Performance on the workload");
  document.add(tables.simulation());
  document.heading("Compliance");
  document.add(tables.compliance(requirements));
  return document;
}

}  // namespace rackcast::doc
