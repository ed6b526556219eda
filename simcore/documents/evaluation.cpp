#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "simcore/documents/writers.hpp"
#include "simcore/procurement/quotes.hpp"

namespace rackcast::doc {
namespace {

constexpr double kUsualInstallation = 0.03;  // of the hardware: Rackcast's estimate

struct Bid {
  const Quote* quote = nullptr;
  const CandidateResult* result = nullptr;
  std::vector<Money> parts;  ///< as `priced_parts`
  Money support, running, tax, total;
  std::vector<std::string> failed, open;  ///< the numbers of musts
  double shoulds = 0;                     ///< the share that it meets
  std::vector<std::string> estimated, notes;
  std::string obstacle;  ///< why it is not scored
  double score = 0;
};

Money item_of(const CandidateResult& result, const std::string& name, bool at_the_start) {
  const auto item = std::ranges::find(result.cost_items, name, &CostItem::name);
  return item == result.cost_items.end() ? Money{} : at_the_start ? item->by_year.front() : item->amount;
}

class Evaluation {
 public:
  Evaluation(const Dossier& dossier, const Catalog& catalog)
      : dossier_(dossier),
        plan_(dossier.plan),
        catalog_(catalog),
        currency_(dossier.comparison.currency),
        quotes_(load_quotes(plan_)),
        requirements_(requirements_of(plan_, dossier.candidate(), catalog).lines),
        out_{"Evaluation of quotes", plan_.name} {
    for (std::size_t index = 0; index < quotes_.size(); ++index) {
      Bid& bid = bids_.emplace_back(Bid{&quotes_[index], &dossier.others.at(index)});
      check(bid);
      price(bid);
      names_.push_back(bid.quote->bidder);
    }
  }

  Document write() && {
    const Sheet scores = score();
    const auto best =
        std::ranges::max_element(bids_, {}, [](const Bid& bid) { return bid.obstacle.empty() ? bid.score : -1; });
    out_.heading("Result");
    out_.say(!best->obstacle.empty()
                 ? "No quote can be accepted as it stands."
                 : fmt::format("{} scores highest, with {} points and a total cost of {}.{}",
                               in_quotes(best->quote->bidder), grouped(best->score, 1), dossier_.in_words(best->total),
                               best->open.empty() && best->estimated.empty()
                                   ? ""
                                   : " That is provisional, until it has answered what is open."),
             Paragraph::Style::kLead);
    out_.add(scores);
    out_.note("The best quote on a criterion gets its whole weight, and the others get it in proportion.");
    for (const Bid& bid : bids_) add_notes(bid);
    out_.heading("Costs on the same scope");
    out_.add(costs());
    out_.note(
        fmt::format("Over {} years, undiscounted, with no residual value, and at the catalogue's exchange rates. "
                    "Running costs come from replaying the workload on each offer. "
                    "What a quote leaves out is taken from the catalogue. Installation is taken as the dearest other "
                    "quote's, or as {} of the hardware.",
                    dossier_.comparison.years, percent(kUsualInstallation)));
    out_.heading("On the workload");
    Sheet replayed = sheet_for("Each offer, as simulated", "Simulated", "Figure");
    add_row(replayed, "GPUs", [](const Bid& bid) { return number(bid.result->gpus); });
    add_row(replayed, "Load", [](const Bid& bid) { return text(percent(bid.result->offered_load)); });
    add_row(replayed, "95% of jobs start within", [](const Bid& bid) { return text(p95_wait(*bid.result)); });
    add_row(replayed, "Jobs that cannot run",
            [](const Bid& bid) { return number(static_cast<double>(bid.result->jobs_unrunnable)); });
    out_.add(replayed);
    out_.heading("Compliance");
    out_.add(matrix());
    return std::move(out_);
  }

 private:
  void check(Bid& bid) {
    double shoulds = 0;
    for (const Requirement& line : requirements_) {
      const auto meets = bid.quote->meets(line);
      if (line.level == "must" && meets != true) (meets ? bid.failed : bid.open).push_back(line.number);
      if (line.level == "should")
        std::tie(shoulds, bid.shoulds) = std::pair(shoulds + 1, bid.shoulds + (meets == true ? 1 : 0));
      if (!line.key.ends_with(".count")) continue;
      const std::string prefix = line.key.substr(0, line.key.find('.') + 1);
      const auto model = bid.quote->text(prefix + "model");
      const Gpu* gpu = gpu_named(model.value_or(""), bid.quote->number(prefix + "vram", "GB"), catalog_);
      if (gpu == nullptr) bid.estimated.emplace_back("the GPU's speed");
      bid.notes.push_back(gpu != nullptr
                              ? fmt::format("Its {} is simulated as {}.", in_quotes(model.value_or("")), gpu->id)
                          : model ? fmt::format("{} is not clearly one GPU of the catalogue, so the planned one is "
                                                "simulated. Write its id in the response.",
                                                in_quotes(*model))
                                  : "It names no GPU, so the planned one is simulated.");
    }
    bid.shoulds /= std::max(1.0, shoulds);
    for (const std::string& key : bid.quote->keys()) {
      const bool is_known = key == "bidder" || key == "currency" || key == kSupportKey || key.ends_with(".model") ||
                            std::ranges::count(requirements_, key, &Requirement::key) > 0 ||
                            std::ranges::count(priced_parts(), key, &PricedPart::key) > 0;
      if (!is_known)
        out_.warnings.push_back(
            fmt::format("{}: {} is no requirement of this design, and was not read. Is it a response to another?",
                        bid.quote->file(), in_quotes(key)));
    }
    if (bid.result->jobs_unrunnable > 0 || bid.result->overloaded) bid.obstacle = "cannot do the work";
    if (!bid.failed.empty()) bid.obstacle = "excluded";
  }

  void price(Bid& bid) const {
    const auto stated = [&](const Quote& quote, const char* key) { return quote.price(key, currency_, catalog_); };
    Money purchase;
    for (const PricedPart& part : priced_parts()) {
      Money estimate = item_of(*bid.result, part.name, true);
      if (&part == &priced_parts().back()) {
        for (const Quote& other : quotes_) estimate = std::max(estimate, stated(other, part.key).value_or(Money{}));
        if (estimate == Money{}) estimate = purchase * kUsualInstallation;
      }
      const auto own = stated(*bid.quote, part.key);
      if (!own && estimate > Money{}) bid.estimated.push_back(lowercase(part.name));
      purchase += bid.parts.emplace_back(own.value_or(estimate));
    }
    if (stated(*bid.quote, priced_parts().front().key).value_or(Money{}) == Money{})
      bid.obstacle = "no price for servers";

    const auto yearly = stated(*bid.quote, kSupportKey);
    const double uncovered = std::max(0.0, dossier_.comparison.years - plan_.finance.lead_months / 12 -
                                               bid.quote->number("service.warranty", "years").value_or(0));
    if (!yearly && uncovered > 0) bid.estimated.emplace_back("support");
    bid.support =
        yearly.value_or(purchase * plan_.finance.support_share.value_or(catalog_.rules.support_share.value())) *
        uncovered;
    for (const CostItem& item : bid.result->cost_items) {
      if (item.name != "Support" && item.name != "Tax" && item.amount > Money{})
        bid.running += item.amount - item.by_year.front();
    }
    bid.tax = (purchase + bid.support + bid.running - item_of(*bid.result, "Staff", false)) * plan_.finance.tax_rate;
    bid.total = purchase + bid.support + bid.running + bid.tax;
    if (const Money due = purchase * (1 + plan_.finance.tax_rate); plan_.budget && due > Money(*plan_.budget))
      bid.notes.push_back(
          fmt::format("Its purchase is {} over the budget.", dossier_.in_words(due - Money(*plan_.budget))));
  }

  void add_notes(const Bid& bid) {
    std::string sentences = bid.quote->bidder + ':';
    if (!bid.failed.empty()) sentences += fmt::format(" It fails {}.", listed(bid.failed, "and"));
    if (!bid.open.empty())
      sentences +=
          fmt::format(" It does not state {}.", bid.open.size() > 8 ? std::to_string(bid.open.size()) + " of the musts"
                                                                    : listed(bid.open, "and"));
    if (bid.failed.empty() && bid.open.empty()) sentences += " It meets every must.";
    if (!bid.estimated.empty())
      sentences += fmt::format(" Estimated, and so only indicative: {}.", listed(bid.estimated, "and"));
    for (const std::string& note : bid.notes) sentences += ' ' + note;
    out_.list({sentences});
  }

  [[nodiscard]] Sheet sheet_for(const std::string& title, const char* tab, const char* first) const {
    Sheet sheet{title, tab, names_, "lr"};
    sheet.header.insert(sheet.header.begin(), first);
    return sheet;
  }
  template <typename Figure>
  void add_row(Sheet& sheet, const std::string& label, Figure figure) const {
    std::vector<Cell> row{text(label)};
    for (const Bid& bid : bids_) row.push_back(figure(bid));
    sheet.rows.push_back(std::move(row));
  }
  [[nodiscard]] std::string name_for(const char* figure, const Bid& bid) const {
    return fmt::format("{} {}", figure, &bid - bids_.data());
  }

  [[nodiscard]] Sheet costs() const {
    Sheet sheet = sheet_for("Total cost, in " + currency_, "Costs", "Item");
    for (std::size_t part = 0; part < priced_parts().size(); ++part)
      add_row(sheet, priced_parts()[part].name, [&](const Bid& bid) { return money(bid.parts[part]); });
    add_row(sheet, "Support after the warranty", [](const Bid& bid) { return money(bid.support); });
    add_row(sheet, "Running costs", [](const Bid& bid) { return money(bid.running); });
    if (plan_.finance.tax_rate > 0) add_row(sheet, "Tax", [](const Bid& bid) { return money(bid.tax); });
    add_row(sheet, "Total",
            [&](const Bid& bid) { return money(bid.total, sum_above(sheet.rows.size()), name_for("total", bid)); });
    return sheet;
  }

  /// Adds a row of figures and one of their points.
  void add_criterion(Sheet& sheet, const char* key, const std::string& label, double weight, bool more_is_better,
                     const std::function<Cell(const Bid&)>& figure) {
    std::string all;
    double best = more_is_better ? 0 : kNever.value();
    for (const Bid& bid : bids_) {
      if (!bid.obstacle.empty()) continue;
      all += fmt::format("{}{{{}}}", all.empty() ? "" : ",", name_for(key, bid));
      best = (more_is_better ? std::ranges::max({best, figure(bid).number.value_or(0)})
                             : std::ranges::min({best, figure(bid).number.value_or(0)}));
    }
    std::vector<Cell> figures{text(label), {}};
    std::vector<Cell> points{text("    Points"), number(weight, 1, "", key)};
    for (Bid& bid : bids_) {
      figures.push_back(figure(bid));
      figures.back().name = name_for(key, bid);
      const double own = figures.back().number.value_or(0);
      const double share = more_is_better ? own / std::max(best, 1e-9) : best / std::max(own, 1e-9);
      const std::string formula = more_is_better ? fmt::format("{{{}}}*[-1,0]/MAX({},0.000000001)", key, all)
                                                 : fmt::format("{{{}}}*MIN({})/[-1,0]", key, all);
      points.push_back(bid.obstacle.empty() ? number(weight * share, 1, formula) : text("–"));
      bid.score += points.back().number.value_or(0);
    }
    sheet.rows.insert(sheet.rows.end(), {figures, points});
  }

  Sheet score() {
    const TenderSpec& weights = plan_.tender;
    const double scale = 100 / (weights.cost + weights.throughput + weights.energy + weights.should);
    Sheet sheet = sheet_for("Scores", "Scores", "Weight");
    sheet.header.insert(sheet.header.begin(), "Criterion");
    add_criterion(sheet, "cost", "Cost in all (" + currency_ + ")", scale * weights.cost, false,
                  [this](const Bid& bid) { return number(bid.total.amount(), 0, '{' + name_for("total", bid) + '}'); });
    add_criterion(sheet, "throughput", "Throughput (" + dossier_.comparison.reference_gpu + " hours a year)",
                  scale * weights.throughput, true,
                  [](const Bid& bid) { return number(bid.result->capacity_reference_gpu_hours); });
    add_criterion(sheet, "energy", "Energy (MWh)", scale * weights.energy, false,
                  [](const Bid& bid) { return number(bid.result->energy_kwh / 1000, 1); });
    add_criterion(sheet, "shoulds", "\"Should\" requirements met (%)", scale * weights.should, true,
                  [](const Bid& bid) { return number(100 * bid.shoulds); });
    const char* sum = "[-7,0]+[-5,0]+[-3,0]+[-1,0]";
    add_row(sheet, "Total points",
            [&](const Bid& bid) { return bid.obstacle.empty() ? number(bid.score, 1, sum) : text(bid.obstacle); });
    sheet.rows.back().insert(sheet.rows.back().begin() + 1, number(100, 1, sum));
    return sheet;
  }

  [[nodiscard]] Sheet matrix() const {
    Sheet sheet = sheet_for("Compliance matrix", "Compliance", "Requirement");
    sheet.header.insert(sheet.header.begin(), {"No.", "Level"});
    sheet.alignment = "l";
    for (const Requirement& line : requirements_) {
      const std::string bound = line.bound();
      add_row(sheet, bound.empty() ? line.text : line.text + ": " + bound, [&](const Bid& bid) {
        const auto meets = bid.quote->meets(line);
        const std::string offered =
            meets && !bound.empty() ? fmt::format(" ({})", bid.quote->number(line.key, line.unit).value_or(0)) : "";
        return text(!meets ? "not stated" : (*meets ? "pass" : "FAIL") + offered);
      });
      sheet.rows.back().insert(sheet.rows.back().begin(), {text(line.number), text(line.level)});
    }
    return sheet;
  }

  const Dossier& dossier_;
  const Plan& plan_;
  const Catalog& catalog_;
  const std::string& currency_;
  std::vector<Quote> quotes_;
  std::vector<Requirement> requirements_;
  std::vector<Bid> bids_;
  std::vector<std::string> names_;
  Document out_;
};

}  // namespace

Document quotes(const Dossier& dossier, const Catalog& catalog) { return Evaluation(dossier, catalog).write(); }

}  // namespace rackcast::doc
