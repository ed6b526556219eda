#include "simcore/reports/studies/suggestion_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hardware_db/support/text.hpp"
#include "simcore/reports/comparison_text.hpp"
#include "simcore/reports/fleet_report.hpp"
#include "simcore/reports/studies/search_text.hpp"

namespace rackcast {
namespace {

std::string whole_hours_text(double hours) { return counted(static_cast<std::size_t>(hours), "hour"); }

void add_assumed_limits(const Suggestions& suggestions, std::vector<std::string>& advice) {
  const DefaultWait& assumed = suggestions.assumed_wait;
  if (suggestions.target == TargetSource::kDefault)
    advice.push_back("No wait target was given. " + describe_default_wait(assumed));
  if (suggestions.target == TargetSource::kLengthened) {
    advice.push_back(
        fmt::format("Waits are long within these limits: no design was found that keeps them to {}. No wait "
                    "target was given, so the plan requires only that 95% of jobs start within {} in every year.",
                    whole_hours_text(assumed.hours), whole_hours_text(suggestions.plan.targets.at(0).wait_hours)));
  }
  if (suggestions.replaced_module) {
    advice.push_back(fmt::format(
        "{} comes in servers of four or more GPUs, which this work does not need, so its PCIe card, {}, is suggested.",
        *suggestions.replaced_module, suggestions.named_gpu.value_or("")));
  }
  for (const Finding& finding : suggestions.findings) advice.push_back(describe_search_finding(finding));
}

/// Returns the sentences that say why a design cannot be chosen. A limit that several years break is given once.
std::string obstacle_text(CandidateResult design) {
  narrate(design);
  std::string text = fmt::format("The reason: {}.", disqualification(design));
  std::vector<std::string> codes;
  for (const Finding& finding : design.findings) {
    if (finding.severity != Severity::kViolation || std::ranges::count(codes, finding.code) > 0) continue;
    text = codes.empty() ? finding.text : fmt::format("{} {}", text, finding.text);
    codes.push_back(finding.code);
  }
  return text;
}

std::string gpus_by_year_text(const CandidateResult& design) {
  std::string text;
  for (std::size_t year = 0; year < design.by_year.size(); ++year)
    text += fmt::format("{}{}", year == 0 ? "" : ", ", design.by_year[year].gpus);
  return text;
}

std::vector<std::string> suggestion_row(std::string label, const CandidateResult& design) {
  const bool overloaded = std::ranges::any_of(design.by_year, &YearResult::overloaded);
  const std::string wait = design.worst_wait_s ? in_words(Seconds(design.worst_wait_s->p95)) : kNoFigure;
  const auto money = [&](Money amount) { return design.error ? kNoFigure : grouped(amount.amount()); };
  return {
      std::move(label),  gpus_by_year_text(design),       money(design.purchase_cost),       money(design.cloud_spend),
      money(design.tco), overloaded ? "unbounded" : wait, is_feasible(design) ? "yes" : "no"};
}

/// Returns the GPUs that a candidate with one server orders for its empty slots after year 1, or null.
const FleetEntry* later_cards(const CandidateResult& candidate) {
  const auto cards = std::ranges::find_if(candidate.fleet, [](const FleetEntry& entry) {
    return entry.nodes == 0 && entry.gpus > 0 && entry.buy_year > 1;
  });
  return cards == candidate.fleet.end() || candidate.nodes != 1 || candidate.by_year.empty() ? nullptr : &*cards;
}

}  // namespace

std::string describe_default_wait(const DefaultWait& wait) {
  if (!wait.recorded_s)
    return fmt::format("By default, 95% of jobs must start within {} in every year.", whole_hours_text(wait.hours));
  return fmt::format("Today, 95% of jobs start within {}. By default, they must start within {} in every year.",
                     in_words(Seconds(*wait.recorded_s)), whole_hours_text(wait.hours));
}

FirstPlan describe_suggestions(const Suggestions& suggestions) {
  FirstPlan first{suggestions.plan, std::ranges::any_of(suggestions.designs, is_feasible)};
  std::vector<std::string>& advice = first.advice;
  if (suggestions.failed_search) {
    Comparison search = *suggestions.failed_search;
    narrate_search(search);
    advice = search.recommendation;
  }
  if (suggestions.baseline && is_feasible(*suggestions.baseline))
    advice.emplace_back("The existing estate meets every limit in every year, so nothing needs to be bought.");
  for (std::size_t index = 0; index < suggestions.designs.size(); ++index) {
    const CandidateResult& design = suggestions.designs[index];
    if (is_feasible(design)) {
      const Found found = design.found.value_or(Found{});
      for (const Finding& caveat : found.caveats)
        advice.push_back(fmt::format("{}: {}", quoted_design(design.name), describe_search_finding(caveat)));
      continue;
    }
    if (first.feasible && index != suggestions.with_named_gpu) {
      advice.push_back(fmt::format("{} is in the plan for comparison, but is ruled out. {}", quoted_design(design.name),
                                   obstacle_text(design)));
      continue;
    }
    const std::string subject = index == suggestions.with_named_gpu && index > 0
                                    ? fmt::format("No design with {} was found within the limits. The nearest",
                                                  suggestions.named_gpu.value_or(""))
                                    : "The nearest design";
    advice.push_back(fmt::format("{}, {}, is in the plan, but is ruled out. {}", subject, quoted_design(design.name),
                                 obstacle_text(design)));
  }
  if (suggestions.needs_cloud)
    advice.emplace_back("No design was found that keeps the limits without sending some jobs to the cloud.");
  add_assumed_limits(suggestions, advice);
  return first;
}

TextTable suggestion_table(const Suggestions& suggestions) {
  TextTable table{fmt::format("Suggestions, with costs in {} over the planning period",
                              suggestions.plan.currency.value_or(kDefaultCurrency)),
                  {"", "GPUs by year", "Purchase", "Cloud", "TCO", "Worst P95 wait", "Within limits"},
                  "llr"};
  const auto add = [&](std::string label, const CandidateResult& design) {
    if (!is_feasible(design)) table.roles[table.rows.size()] = RowRole::kFailure;
    table.rows.push_back(suggestion_row(std::move(label), design));
  };
  if (suggestions.baseline) add("Baseline", *suggestions.baseline);
  for (std::size_t index = 0; index < suggestions.designs.size(); ++index)
    add(fmt::format("[{}]", index + 1), suggestions.designs[index]);
  return table;
}

std::string describe_later_gpus(const Comparison& comparison) {
  const CandidateResult* best = nullptr;
  const CandidateResult* staged = nullptr;
  const auto order = [](const CandidateResult* candidate) { return std::pair(!candidate->rank, candidate->tco); };
  for (const CandidateResult& candidate : comparison.candidates) {
    if (candidate.rank == 1) best = &candidate;
    if (later_cards(candidate) != nullptr && (staged == nullptr || order(&candidate) < order(staged)))
      staged = &candidate;
  }
  if (comparison.baseline || best == nullptr || staged == nullptr || best == staged || best->by_year.empty()) return {};
  const bool has_fewer = best->by_year.back().gpus < staged->by_year.back().gpus;
  const bool has_all_now = best->gpus == staged->by_year.back().gpus;
  const bool costs_more = staged->rank && staged->tco > best->tco;
  if (has_fewer ? !costs_more : !has_all_now || (staged->rank && !costs_more)) return {};
  const FleetEntry& cards = *later_cards(*staged);
  const bool is_second = staged->by_year.back().gpus == 2;
  const char* advice = has_fewer ? (is_second ? "A second GPU does not pay" : "More GPUs do not pay")
                                 : (is_second ? "Buy the second GPU now" : "Buy all the GPUs now");
  return fmt::format("{}: a server that gets {} {} in year {} {}.", advice,
                     is_second ? "its second" : fmt::format("{} more", cards.gpus), cards.gpu, cards.buy_year,
                     costs_more ? fmt::format("costs {} more", in_words(staged->tco - best->tco, comparison.currency))
                                : "misses your limits");
}

std::string first_plan_text(const FirstPlan& first) {
  const nlohmann::ordered_json json{{"format", "rackcast-start/1"},
                                    {"feasible", first.feasible},
                                    {"advice", first.advice},
                                    {"class_notice", first.class_notice},
                                    {"plan", nlohmann::ordered_json::parse(to_json_text(first.plan, {}))}};
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

FirstPlan parse_first_plan(std::string_view text, const Catalog& catalog) {
  const auto json = nlohmann::ordered_json::parse(text);
  return {parse_plan(json.at("plan").dump(), "the first plan", {}, catalog), json.at("feasible").get<bool>(),
          json.at("advice").get<std::vector<std::string>>(), json.value("class_notice", "")};
}

}  // namespace rackcast
