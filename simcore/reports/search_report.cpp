#include "simcore/reports/search_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/studies/search/optimize.hpp"

namespace rackcast {
namespace {

std::string advice_on(const Relaxation& change, const std::string& currency) {
  const double more = change.to - change.from;
  if (change.limit == "budget")
    return fmt::format("raise the budget by {1} {0} to {1} {2}", grouped(std::ceil(more)), currency,
                       grouped(change.to));
  if (change.limit == "site.max_it_kw")
    return fmt::format("raise the room's power by {} kW to {} kW", grouped(more, 1), grouped(change.to, 1));
  if (change.limit == "site.max_racks")
    return fmt::format("allow {} more, which makes {}", counted(static_cast<std::size_t>(more), "rack"), change.to);
  if (change.limit == "search.min_vram_gb")
    return fmt::format("lower the least GPU memory by {} GB to {} GB", -more, change.to);
  return fmt::format("lengthen the wait target by {} h to {} h", grouped(more, 2), grouped(change.to, 2));
}

std::vector<std::string> advise(const SearchReport& search, const std::string& obstacle, const std::string& currency) {
  std::vector<std::string> sentences{"No design was found that runs all the work within the limits."};
  for (auto first = search.relaxations.begin(); first != search.relaxations.end();) {
    const std::string& design = first->design;
    std::vector<std::string> changes;
    for (; first != search.relaxations.end() && first->design == design; ++first)
      changes.push_back(advice_on(*first, currency));
    sentences.push_back(fmt::format("{} {}. That allows {}.", sentences.size() == 1 ? "To have one," : "Or",
                                    listed(changes, "and"), in_quotes(design)));
  }
  if (search.relaxations.empty()) {
    sentences.push_back(
        "Lifting the limits does not help" + (obstacle.empty() ? "" : ", since " + obstacle) +
        ". Allow other GPUs or more nodes, or check the job classes, the services and the site's cooling.");
  }
  return sentences;
}

}  // namespace

Found describe_find(const Design& design, const Explorer& explorer, const Sketcher& sketcher, const Plan& plan) {
  const auto found = [&](const char* limit, const std::string& sentence) {
    return Found{candidate_text(design.candidate), limit, sentence};
  };
  const DesignLimits limits = DesignLimits::of(plan);
  const Sketch larger = sketcher.measure(DesignSpace::resized(design.candidate, 1).value_or(design.candidate));
  if (const double over = larger.due - limits.budget.value_or(larger.due); over > 0)
    return found("budget", fmt::format("One more node would be {} over the budget.",
                                       in_words(Money(over), plan.currency.value_or(kDefaultCurrency))));
  if (const double over = larger.kw - limits.kw.value_or(larger.kw); over > 0)
    return found("room power", fmt::format("One more node would be {} kW over the room's power.", grouped(over, 1)));
  if (larger.racks > limits.racks.value_or(larger.racks))
    return found("racks", "One more node would need a rack too many.");

  const auto smaller = DesignSpace::resized(design.candidate, -1);
  if (!smaller) return found("none", "It has room to grow.");
  const Sketch sketch = sketcher.sketch(*smaller);
  if (!sketch.fits_work) return found("job size", "With a node fewer, a job or a service would not fit.");
  const auto tried = std::ranges::find_if(
      explorer.designs(), [&](const Design& other) { return other.result && other.candidate.name == smaller->name; });
  const bool is_known = tried != explorer.designs().end();
  if (!could_carry(*smaller, sketch) || (is_known && !tried->is_sound()))
    return found("demand", smaller->burst ? "With a node fewer, too much of the work would be left to the cloud."
                                          : "With a node fewer, it would be overloaded.");
  if (is_known && !explorer.qualifies(*tried))
    return found("wait target", fmt::format("With a node fewer, 95% of jobs would start only within {}.",
                                            in_words(Seconds(tried->standing().wait_s))));
  return found("none", "It has room to grow or to shrink.");
}

void describe_search(const Plan& plan, const std::string& obstacle, Comparison& result) {
  const SearchReport search = result.search.value_or(SearchReport{});
  auto& sentences = result.recommendation;
  if (!search.best) {
    sentences = advise(search, obstacle, result.currency);
    return;
  }
  const CandidateResult& best = result.candidates[*search.best];
  const CandidateResult& cheapest = result.candidates.front();
  const std::string title = plan.budget ? "The most for the money" : "The most throughput that was tried";
  std::vector<std::string> added{
      search.best == search.cheapest
          ? title + " is the same design."
          : fmt::format("{} is {}: {} times the throughput, for a purchase of {} and {} in all.", title,
                        in_quotes(best.name),
                        grouped(best.capacity_reference_gpu_hours / cheapest.capacity_reference_gpu_hours, 2),
                        in_words(best.capex, result.currency), in_words(best.tco, result.currency))};
  if (!plan.search.wait_hours)
    added.emplace_back("No wait target was given, so the cheapest design may keep jobs waiting for long.");
  added.push_back(search.simulated == search.possible
                      ? fmt::format("{} of {} might meet the limits, and each was replayed.",
                                    grouped(static_cast<double>(search.possible)), counted(search.designs, "design"))
                      : fmt::format("{} of {} might meet the limits, and the {} most promising were replayed. More "
                                    "effort may find a better one.",
                                    grouped(static_cast<double>(search.possible)), counted(search.designs, "design"),
                                    grouped(static_cast<double>(search.simulated))));
  sentences.insert(sentences.end() - 1, added.begin(), added.end());
}

TextTable front_table(const Comparison& comparison) {
  TextTable table{"Designs that no other beats, in " + comparison.currency,
                  {"Design", "Total cost", "Purchase", "95% start in", "Throughput", "kW", "Bound by"},
                  "lrrrrrl"};
  for (const CandidateResult& c : comparison.candidates) {
    table.rows.push_back({c.name, grouped(c.tco.amount()), grouped(c.capex.amount()),
                          in_words(Seconds(c.wait_s.value_or(WaitSummary{}).p95)),
                          grouped(c.capacity_reference_gpu_hours), grouped(c.max_it_kw, 1),
                          c.found.value_or(Found{}).binding_limit});
  }
  return table;
}

}  // namespace rackcast
