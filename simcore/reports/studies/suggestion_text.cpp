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

/// Returns whether two candidates are single servers with the same GPU, and both or neither have a quoted price.
bool are_like_servers(const CandidateResult& one, const CandidateResult& other, const std::string& gpu) {
  const auto is_quoted = [](const CandidateResult& server) {
    return std::ranges::any_of(server.bill_of_materials,
                               [](const BillLine& line) { return line.provenance.is_users(); });
  };
  const auto has_other_gpu = [&](const FleetEntry& entry) { return !entry.gpu.empty() && entry.gpu != gpu; };
  return one.nodes == 1 && !one.by_year.empty() && std::ranges::none_of(one.fleet, has_other_gpu) &&
         is_quoted(one) == is_quoted(other);
}

/// Returns whether a difference is too small to base advice on.
bool costs_about_the_same(const CandidateResult& best, const CandidateResult& other) {
  constexpr double kNegligibleShare = 0.05;
  return other.tco - best.tco < best.tco * kNegligibleShare;
}

/// Weighs the best server against the cheapest way to end up with the GPUs of `staged`, which are more.
std::string describe_more_gpus(const Comparison& comparison, const CandidateResult& best,
                               const CandidateResult& staged) {
  const std::string& gpu = later_cards(staged)->gpu;
  const int gpus = staged.by_year.back().gpus;
  const CandidateResult* cheapest = nullptr;
  for (const CandidateResult& other : comparison.candidates) {
    if (other.rank && are_like_servers(other, staged, gpu) && other.by_year.back().gpus == gpus &&
        (cheapest == nullptr || other.tco < cheapest->tco))
      cheapest = &other;
  }
  if (cheapest == nullptr || cheapest->tco <= best.tco) return {};
  const bool is_second = gpus == 2;
  const FleetEntry* cards = later_cards(*cheapest);
  const std::string server =
      cards == nullptr
          ? fmt::format("has {} x {} from the start", gpus, gpu)
          : fmt::format("gets {} {} in year {}", is_second ? "its second" : fmt::format("{} more", cards->gpus), gpu,
                        cards->buy_year);
  const char* advice = is_second ? "A second GPU does not pay" : "More GPUs do not pay";
  if (costs_about_the_same(best, *cheapest))
    advice =
        is_second ? "A second GPU makes little difference to the cost" : "More GPUs make little difference to the cost";
  return fmt::format("{}: a server that {} costs {} more.", advice, server,
                     in_words(cheapest->tco - best.tco, comparison.currency));
}

/// Says that the best server needs no more GPUs, where only other hardware gets some later, and no cost can be
/// compared.
std::string describe_enough_gpus(const Comparison& comparison, const CandidateResult& best) {
  const auto gets_more = [&](const CandidateResult& other) {
    return later_cards(other) != nullptr && other.by_year.back().gpus > best.gpus;
  };
  const auto cards = std::ranges::find_if(best.fleet, [](const FleetEntry& entry) { return entry.gpus > 0; });
  if (best.nodes != 1 || cards == best.fleet.end() || best.by_year.empty() || best.by_year.back().gpus != best.gpus ||
      std::ranges::none_of(comparison.candidates, gets_more))
    return {};
  return fmt::format("{} needed: a server with {} x {} keeps your limits in every year{}.",
                     best.gpus == 1 ? "No second GPU is" : "No more GPUs are", best.gpus, cards->gpu,
                     best.cloud_spend > Money{} ? ", with the cloud's help" : "");
}

std::string describe_fp8(const Fp8Choice& choice, const std::string& currency) {
  const std::optional<CandidateResult>& published = choice.as_published;
  const std::string design = fmt::format("{} would do, at a total cost of {}", quoted_design(choice.design.name),
                                         in_words(choice.design.tco, currency));
  const std::string otherwise = published
                                    ? fmt::format("The published 16-bit weights need {}, at {}.",
                                                  quoted_design(published->name), in_words(published->tco, currency))
                                    : "With the published 16-bit weights, no design meets the latency targets.";
  constexpr const char* kAssumption =
      "FP8 halves the memory of the weights and the KV cache. It is assumed to keep the model's quality, so test that "
      "first.";
  if (choice.is_adopted)
    return fmt::format("The service's precision is set to FP8, because only that keeps your limits. {} {}", otherwise,
                       kAssumption);
  return fmt::format("With the service's precision set to FP8, {}. {} {}", design, otherwise, kAssumption);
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
    advice.push_back(
        fmt::format("{}, {}, is ruled out. {}", subject, quoted_design(design.name), obstacle_text(design)));
  }
  if (suggestions.needs_cloud)
    advice.emplace_back("No design was found that keeps the limits without sending some jobs to the cloud.");
  if (const auto& nearest = suggestions.nearest_on_site) {
    advice.push_back(fmt::format(
        "Without the cloud, {} would cost {}, but is ruled out. {}", quoted_design(nearest->name),
        in_words(nearest->tco, suggestions.plan.currency.value_or(kDefaultCurrency)), obstacle_text(*nearest)));
  }
  add_assumed_limits(suggestions, advice);
  if (suggestions.fp8) {
    first.precision_notice = describe_fp8(*suggestions.fp8, suggestions.plan.currency.value_or(kDefaultCurrency));
    advice.push_back(first.precision_notice);
  }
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
  const auto best = std::ranges::find(comparison.candidates, 1, &CandidateResult::rank);
  if (comparison.baseline || best == comparison.candidates.end() || later_cards(*best) != nullptr) return {};
  const CandidateResult* staged = nullptr;
  const auto order = [](const CandidateResult* candidate) { return std::pair(!candidate->rank, candidate->tco); };
  for (const CandidateResult& candidate : comparison.candidates) {
    const FleetEntry* cards = later_cards(candidate);
    if (cards != nullptr && are_like_servers(*best, candidate, cards->gpu) &&
        (staged == nullptr || order(&candidate) < order(staged)))
      staged = &candidate;
  }
  if (staged == nullptr) return describe_enough_gpus(comparison, *best);
  const int gpus = staged->by_year.back().gpus;
  if (best->by_year.back().gpus < gpus) return describe_more_gpus(comparison, *best, *staged);
  if (best->gpus != gpus || (staged->rank && staged->tco <= best->tco)) return {};
  const FleetEntry& cards = *later_cards(*staged);
  const char* advice = gpus == 2 ? "Buy the second GPU now" : "Buy all the GPUs now";
  if (staged->rank && costs_about_the_same(*best, *staged))
    advice = gpus == 2 ? "The second GPU could also wait" : "Some GPUs could also wait";
  return fmt::format("{}: a server that gets {} {} in year {} {}.", advice,
                     gpus == 2 ? "its second" : fmt::format("{} more", cards.gpus), cards.gpu, cards.buy_year,
                     staged->rank ? fmt::format("costs {} more", in_words(staged->tco - best->tco, comparison.currency))
                                  : "misses your limits");
}

std::string first_plan_text(const FirstPlan& first) {
  const nlohmann::ordered_json json{{"format", "rackcast-start/1"},
                                    {"feasible", first.feasible},
                                    {"advice", first.advice},
                                    {"class_notice", first.class_notice},
                                    {"precision_notice", first.precision_notice},
                                    {"plan", nlohmann::ordered_json::parse(to_json_text(first.plan, {}))}};
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

FirstPlan parse_first_plan(std::string_view text, const Catalog& catalog) {
  const auto json = nlohmann::ordered_json::parse(text);
  return {parse_plan(json.at("plan").dump(), "the first plan", {}, catalog), json.at("feasible").get<bool>(),
          json.at("advice").get<std::vector<std::string>>(), json.value("class_notice", ""),
          json.value("precision_notice", "")};
}

}  // namespace rackcast
