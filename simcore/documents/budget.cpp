#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "resources/resources.hpp"
#include "simcore/documents/writers.hpp"
#include "simcore/procurement/funder.hpp"
#include "simcore/reports/money_report.hpp"

namespace rackcast::doc {
namespace {

class Budget {
 public:
  Budget(const Dossier& dossier, const Catalog& catalog)
      : dossier_(dossier),
        plan_(dossier.plan),
        chosen_(dossier.result()),
        currency_(dossier.comparison.currency),
        funder_(load_funder(plan_.grant.funder, catalog)),
        sums_(work_out_grant(plan_, funder_, chosen_, catalog)),
        out_{"Budget justification for a GPU cluster", plan_.name, {}, sums_.conflicts} {}

  Document write() && {
    out_.heading("Request");
    out_.say(
        fmt::format("We request {} {} towards a system of {}. It costs {} to buy, and {} to buy and run for {} years.",
                    currency_, grouped(sums_.request.amount()), hardware(),
                    dossier_.in_words(chosen_.capex * (1 + plan_.finance.tax_rate)), dossier_.in_words(chosen_.tco),
                    dossier_.comparison.years),
        Paragraph::Style::kLead);
    add_request();
    out_.heading("Scientific case");
    out_.gap("the research that the system will make possible, and why today's resources cannot carry it.");
    add_need();
    add_size();
    add_cloud();
    out_.heading("Itemised cost");
    add_bill(out_, dossier_);
    out_.add(cash_flow(dossier_));
    add_payers();
    add_operation();
    add_recharge();
    add_methods();
    return std::move(out_);
  }

 private:
  [[nodiscard]] std::string hardware() const {
    std::vector<std::string> groups;
    for (const NodeGroupSpec& group : dossier_.candidate().cluster.nodes)
      groups.push_back(fmt::format("{} with {} {}{}", counted(static_cast<std::size_t>(group.count), "node"),
                                   group.gpus_per_node, group.gpu,
                                   std::string(group.gpus_per_node == 1 ? " GPU" : " GPUs") +
                                       (group.count > 1 ? " each" : "") + (group.owned ? " (owned already)" : "")));
    return listed(groups, "and");
  }

  /// A formula for the sum of these items of the cash flow, in a year or in "all", and that sum.
  [[nodiscard]] std::pair<std::string, Money> sum_of(const std::vector<std::string>& items,
                                                     std::optional<std::size_t> year) const {
    std::pair<std::string, Money> sum{"0", {}};
    for (const CostItem& item : chosen_.cost_items) {
      if (std::ranges::count(items, item.name) == 0) continue;
      sum.first += fmt::format("+{{{} {}}}", item.name, year ? std::to_string(*year) : "all");
      sum.second += year ? item.by_year[*year] : item.amount;
    }
    return sum;
  }

  void add_request() {
    Sheet sheet{"From the purchase to the request, in " + currency_, "Request", {"Step", "Value"}, "lr"};
    const auto add = [&](const std::string& step, Cell value) { sheet.rows.push_back({text(step), std::move(value)}); };
    const auto [formula, untaxed] = sum_of(funder_.eligible, 0);
    add(listed(funder_.eligible, "and") + ", without tax", money(untaxed, formula));
    add("Tax that cannot be reclaimed (%)", number(100 * plan_.finance.tax_rate, 1, "", "tax"));
    add("Investment", money(sums_.investment, "ROUND([-2,0]*(1+[-1,0]/100),2)", "investment"));
    if (funder_.pays_depreciation) {
      add("Years of depreciation within the grant",
          number(std::clamp(sums_.grant_years - plan_.finance.lead_months / 12, 0.0, sums_.book_years), 2));
      add("Book life (years)", number(sums_.book_years, 1));
      add("The project's share of use (%)", number(100 * plan_.grant.use_share, 1));
      add("Eligible cost", money(sums_.eligible, "ROUND({investment}*[-3,0]/[-2,0]*[-1,0]/100,2)", "eligible"));
    } else {
      add("Eligible cost", money(sums_.eligible, "{investment}", "eligible"));
    }
    add("The funder's share (%)", number(100 * sums_.share, 1, "", "share"));
    if (sums_.ceiling) add("The funder's ceiling", money(*sums_.ceiling));
    add("Total requested",
        money(sums_.request,
              sums_.ceiling ? "MIN([-1,0],ROUND({eligible}*{share}/100,2))" : "ROUND({eligible}*{share}/100,2)",
              "request"));
    out_.add(sheet);
    if (!sums_.conflicts.empty())
      out_.gap("resolve this before submitting. " + fmt::format("{}", listed(sums_.conflicts, "Also:")));
    std::string rules = plan_.grant.funder == "generic"
                            ? "No funder's rules were applied, and which categories are eligible is an assumption."
                            : fmt::format(
                                  "Rules: {}, as read in {} at {}. Which categories are eligible is an assumption. "
                                  "Check the current call, since this is no statement of compliance.",
                                  funder_.name, funder_.as_of, funder_.source);
    for (const std::string& note : funder_.notes) rules += ' ' + note;
    out_.note(rules);
  }

  void add_need() {
    const Audit& audit = dossier_.comparison.workload;
    out_.heading("Evidence of need");
    out_.say(describe_workload(dossier_));
    if (const auto& waits = audit.observed_wait_s)
      out_.say(fmt::format("Today a job waits {} on average before it starts, and one in twenty waits over {}.",
                           in_words(Seconds(waits->mean)), in_words(Seconds(waits->p95))));
    out_.add(Figure{Figure::Kind::kDemand, "The GPUs that would have been in use had no job waited."});

    // An account that belongs to no project stands for itself.
    std::vector<Usage> projects;
    for (const GrantProject& project : plan_.grant.projects) {
      projects.push_back({project.name, 0, 0});
      for (const std::string& account : project.accounts) {
        if (std::ranges::count(audit.by_account, account, &Usage::name) == 0)
          out_.warnings.push_back(fmt::format("The project {} names the account {}, which no job has.",
                                              in_quotes(project.name), in_quotes(account)));
      }
    }
    const std::size_t named = projects.size();
    for (const Usage& account : audit.by_account) {
      auto index =
          static_cast<std::size_t>(std::ranges::find_if(plan_.grant.projects,
                                                        [&](const GrantProject& p) {
                                                          return std::ranges::count(p.accounts, account.name) > 0;
                                                        }) -
                                   plan_.grant.projects.begin());
      if (index == named) {
        const std::size_t own_rows = named == 0 ? 12 : 0;
        if (projects.size() <= named + own_rows)
          projects.push_back({projects.size() < own_rows ? account.name : "All other use", 0, 0});
        index = projects.size() - 1;
      }
      projects[index].jobs += account.jobs;
      projects[index].gpu_hours = projects[index].gpu_hours.value_or(0) + account.gpu_hours.value_or(0);
    }
    const double all = audit.gpu_hours.value_or(1);
    Sheet sheet{"Use by " + std::string(named == 0 ? "group" : "project"),
                "Projects",
                {named == 0 ? "Group" : "Project", "Jobs", "GPU-hours", "Share (%)"},
                "lr"};
    for (const Usage& project : projects) {
      const double hours = project.gpu_hours.value_or(0);
      sheet.rows.push_back({text(project.name), number(static_cast<double>(project.jobs)), number(hours),
                            number(100 * hours / all, 1, "100*[0,-1]/{hours}")});
    }
    const std::string sum = sum_above(sheet.rows.size());
    sheet.rows.push_back({text("Total"), number(static_cast<double>(audit.jobs), 0, sum), number(all, 0, sum, "hours"),
                          number(100, 1, sum)});
    out_.add(sheet);
  }

  void add_size() {
    out_.heading("Why this size");
    const auto outlook = [](const CandidateResult& c) {
      if (c.jobs_unrunnable > 0) return fmt::format("{} could not run at all", counted(c.jobs_unrunnable, "job"));
      if (c.overloaded) return std::string("work would come in faster than it can be done, from the first year");
      return fmt::format("today's work loads it to {}, 95% of jobs start within {}, and it is {}",
                         percent(c.offered_load), p95_wait(c),
                         c.saturation_year ? fmt::format("saturated from year {}", *c.saturation_year)
                                           : "not saturated within its life");
    };
    out_.say(fmt::format("We replayed the workload on the proposed system: {}.", outlook(chosen_)));
    if (dossier_.others.empty()) {
      out_.say("There is no smaller system of this kind.");
    } else {
      const CandidateResult& smaller = dossier_.others.front();
      out_.say(fmt::format("With {}, the purchase would be {} lower. Then {}.",
                           lowercase(smaller.name.substr(0, 1)) + smaller.name.substr(1),
                           dossier_.in_words(chosen_.capex - smaller.capex), outlook(smaller)));
      const bool would_do = disqualification(smaller).empty() && !smaller.saturation_year && smaller.wait_s &&
                            smaller.wait_s->p95 < std::max(600.0, 1.5 * chosen_.wait_s.value_or(WaitSummary{}).p95);
      if (would_do)
        out_.gap(
            "the replay shows that the smaller system would do about as well. Give the reason for the larger one, or "
            "ask for the smaller.");
    }
    TextTable years = growth_table(chosen_);
    years.title = "The proposed system, year by year";
    out_.add(sheet_of(years, "Year by year"));
  }

  void add_cloud() {
    const Comparison& comparison = dossier_.comparison;
    out_.heading("Why not the cloud");
    out_.say(
        fmt::format("Renting for the same work from {} would cost {} over {} years, against {} for owning. That is "
                    "with the cheapest mix of on-demand, "
                    "spot and committed instances, and with storage, data transfer and staff. {}",
                    comparison.cloud_provider, dossier_.in_words(chosen_.cloud_cost), comparison.years,
                    dossier_.in_words(chosen_.tco),
                    chosen_.break_even_utilization > 1
                        ? "Owning pays at no level of use."
                        : fmt::format("Owning pays above a load of {}, and we expect {}.",
                                      percent(chosen_.break_even_utilization), percent(chosen_.offered_load))));
    Money cheapest = chosen_.cloud_cost;
    for (const CostItem& other : chosen_.other_clouds) {
      out_.say(fmt::format("At {} it would cost {}.", other.name, dossier_.in_words(other.amount)));
      cheapest = std::min(cheapest, other.amount);
    }
    if (!plan_.cloud.residency.empty())
      out_.say(
          fmt::format("Only offers that keep the data in {} were considered.", listed(plan_.cloud.residency, "or")));
    if (cheapest < chosen_.tco)
      out_.gap("renting is cheaper here, so cost is no argument for buying. Give the reason, if there is one.");
  }

  void add_payers() {
    Sheet sheet{"Cost by payer and year, in " + currency_,
                "Payers",
                cash_flow(dossier_).header,
                "lr",
                {{text("Funder")}, {text("Institution")}, {text("Total")}}};
    sheet.header.front() = "Payer";
    std::vector<Money> totals = yearly_totals(chosen_.cost_items);
    totals.resize(sums_.by_year.size());
    for (std::size_t year = 0; year < totals.size(); ++year) {
      const Money paid = sums_.by_year[year];
      sheet.rows[0].push_back(money(
          paid, paid == Money{} ? "" : fmt::format("{{request}}*{:.15g}", paid.amount() / sums_.request.amount())));
      sheet.rows[1].push_back(money(totals[year] - paid, "[1,0]-[-1,0]"));
      sheet.rows[2].push_back(money(totals[year], fmt::format("{{Total {}}}", year)));
    }
    const std::array all{sums_.request, chosen_.tco - sums_.request, chosen_.tco};
    for (std::size_t row = 0; row < all.size(); ++row)
      sheet.rows[row].push_back(money(all.at(row), sum_to_the_left(totals.size())));
    out_.add(sheet);
    if (funder_.pays_depreciation)
      out_.note(
          "The institution buys the system, and is repaid as it depreciates. A negative amount is such a repayment.");
  }

  void add_operation() {
    Money after;
    const Horizon horizon{dossier_.comparison.years};
    for (int year = 1; year <= horizon.count(); ++year) {
      for (const CostItem& item : chosen_.cost_items) {
        if (item.amount > Money{})
          after += item.by_year[static_cast<std::size_t>(year)] *
                   (horizon.after(sums_.grant_years, year) / horizon.length(year));
      }
    }
    out_.heading("Operation during and after the grant");
    out_.say(fmt::format("The system needs {} and {} kW at nameplate, and draws {} kW on average. ",
                         counted(static_cast<std::size_t>(chosen_.racks), "rack"), grouped(chosen_.max_it_kw, 1),
                         grouped(chosen_.mean_it_kw, 1)) +
             (sums_.grant_years < horizon.years
                  ? fmt::format("The grant runs for {} years, and the system for {}. Running it after the grant costs "
                                "the institution {}.",
                                sums_.grant_years, horizon.years, dossier_.in_words(after))
                  : "The grant covers its whole life."));
    out_.gap(
        "the institution's commitment to these costs, who will run the system, and how its time will be shared out.");
  }

  void add_recharge() {
    const double tax = 1 + plan_.finance.tax_rate;
    const bool is_new = chosen_.capex > Money{};
    const double service = dossier_.comparison.years - (is_new ? plan_.finance.lead_months / 12 : 0);
    const Money cloud = sum_of({"Cloud bursting", "Cloud until delivery", "Cloud beyond capacity"}, {}).second * tax;
    if (chosen_.cost_per_used_gpu_hour.value_or(0) <= 0) return;
    const double hours = (chosen_.tco - cloud).amount() / chosen_.cost_per_used_gpu_hour.value_or(1) / service;
    const auto [taxed_formula, taxed] = sum_of({"Energy", "Space", "Support", "Licences"}, {});
    const auto [staff_formula, staff] = sum_of({"Staff"}, {});
    const double running = (taxed.amount() * tax + staff.amount()) / service;
    const double base = chosen_.capex.amount() * tax - (funder_.bars_recharging ? sums_.request.amount() : 0);
    const double depreciation = base / sums_.book_years;
    out_.heading("Recharge rate");
    out_.add(Sheet{
        "Worksheet, in " + currency_,
        "Recharge rate",
        {"Step", "Value"},
        "lr",
        {{text("Years in service"), number(service, 2)},
         {text("Energy, space, support, licences and staff, in an average year"),
          number(running, 2, fmt::format("(({})*(1+{{tax}}/100)+{})/[-1,0]", taxed_formula, staff_formula), "running")},
         {text(funder_.bars_recharging ? "Purchase with tax, less what the funder paid" : "Purchase with tax"),
          number(base, 2, std::string("{purchase}*(1+{tax}/100)") + (funder_.bars_recharging ? "-{request}" : ""))},
         {text("Book life (years)"), number(sums_.book_years, 1)},
         {text("Depreciation in a year"), number(depreciation, 2, "[-2,0]/[-1,0]")},
         {text("GPU-hours used in an average year"), number(hours)},
         {text("Rate for a GPU-hour, for running costs alone"), number(running / hours, 2, "{running}/[-1,0]")},
         {text("Total rate for a GPU-hour"),
          number((running + depreciation) / hours, 2, "({running}+[-3,0])/[-2,0]")}}});
    out_.note(
        fmt::format("Three figures differ, and should not be mixed. The total cost of {} is all that the system costs "
                    "anyone. The eligible cost of {} is what the "
                    "funder's rules recognise. The recharge rate is what users would be billed.",
                    dossier_.in_words(chosen_.tco), dossier_.in_words(sums_.eligible)));
  }

  void add_methods() {
    out_.heading("Methods");
    std::string text = fmt::format(
        "We replayed each job on a model of the system with Rackcast {}, which uses SimGrid. Run times were scaled "
        "from {} by job class, with traffic on the "
        "proposed network and reading from the proposed storage. Jobs were queued under the policy \"{}\", and energy "
        "follows from the replay at a PUE of {}. "
        "Costs are undiscounted, with {} inflation, and {} of the total rests on estimates.",
        version(), dossier_.comparison.reference_gpu, dossier_.comparison.policy, dossier_.comparison.pue,
        percent(plan_.finance.inflation), percent(chosen_.tco_estimated_share));
    for (const std::string& sentence : backtest_verdict(dossier_)) text += ' ' + sentence;
    out_.say(text);
    if (const auto& uncertainty = dossier_.comparison.uncertainty) {
      const Band& cost = uncertainty->candidates.at(dossier_.chosen).tco;
      out_.say(fmt::format(
          "Over {} draws of jobs, speeds, prices and growth, the total cost lies between {} (P10) and {} (P90).",
          uncertainty->draws, dossier_.in_words(Money(cost.p10)), dossier_.in_words(Money(cost.p90))));
    }
  }

  const Dossier& dossier_;
  const Plan& plan_;
  const CandidateResult& chosen_;
  const std::string& currency_;
  Funder funder_;
  GrantSums sums_;
  Document out_;
};

}  // namespace

Document budget(const Dossier& dossier, const Catalog& catalog) { return Budget(dossier, catalog).write(); }

}  // namespace rackcast::doc
