#include "simcore/reports/findings/ranked_findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/checks.hpp"
#include "simcore/planning/comparison/purchase.hpp"
#include "simcore/planning/comparison/verdict/stakes.hpp"
#include "simcore/planning/results/worst_year.hpp"
#include "simcore/planning/site/site_conditions.hpp"
#include "simcore/reports/comparison_text.hpp"
#include "simcore/reports/findings/finding_kinds.hpp"
#include "simcore/reports/findings/fixes.hpp"
#include "simcore/reports/findings/price_caveats.hpp"
#include "simcore/reports/findings/verdict_caveats.hpp"
#include "simcore/reports/fleet_report.hpp"

namespace rackcast {
namespace finding_ranks {
namespace {

/// How much a finding matters, from the most to the least. Within each, money decides.
enum class Weight : std::uint8_t {
  kBlocksAnswer,  ///< no option is feasible, or one is missing from the result
  kMoney,         ///< concerns the leader or could change the verdict, by a known amount
  kUnpriced,      ///< the same, by an amount that is not known
  kNote,
  kLosesAnyway,
};

struct Entry {
  Finding finding;
  const CandidateResult* option = nullptr;  ///< null if it concerns the whole plan
  Weight weight = Weight::kUnpriced;
  std::string cause;  ///< entries with the same cause are merged

  [[nodiscard]] auto order() const { return std::pair(weight, -finding.at_stake.value_or(0)); }
};

bool is_overloaded(const CandidateResult& option) {
  return find_code(option.findings, code::kOverloaded) != nullptr ||
         find_code(option.findings, code::kOverloadedLater) != nullptr;
}

bool is_lack_of_capacity(const Finding& finding) {
  return finding.code == code::kOverloaded || finding.code == code::kOverloadedLater ||
         finding.code == code::kTargetMissed;
}

class Ranker {
 public:
  Ranker(const Comparison& comparison, const Plan& plan, const Catalog& base)
      : comparison_(comparison), verdict_(comparison.verdict), plan_(plan), base_(base) {}

  std::vector<RankedFinding> rank() && {
    add_caveats();
    for (const Finding& finding : comparison_.findings) add_priced(finding, nullptr);
    for (const CandidateResult& candidate : comparison_.candidates) {
      if (!candidate.is_baseline) add_option(candidate);
    }
    if (comparison_.baseline) add_option(*comparison_.baseline);
    std::ranges::stable_sort(entries_, {}, &Entry::order);
    std::vector<std::vector<const Entry*>> groups;
    for (const Entry& entry : entries_) {
      const auto group = std::ranges::find(groups, entry.cause, [](const auto& each) { return each.front()->cause; });
      (group == groups.end() ? groups.emplace_back() : *group).push_back(&entry);
    }
    std::vector<RankedFinding> ranked(groups.size());
    std::ranges::transform(groups, ranked.begin(), [this](const auto& group) { return merged(group); });
    return ranked;
  }

 private:
  [[nodiscard]] bool is_baseline(const CandidateResult* option) const {
    return comparison_.baseline && option == &*comparison_.baseline;
  }
  [[nodiscard]] std::string money(Money amount) const { return in_words(amount, comparison_.currency); }

  void add_caveats() {
    const CandidateResult* best = decide(comparison_).best;
    if (leading_option(verdict_) != nullptr) {
      for (Finding& caveat : rent_caveats(comparison_, verdict_, best)) add(std::move(caveat), nullptr);
    }
    for (Finding& caveat : price_caveats(comparison_, plan_)) add(std::move(caveat), nullptr);
    for (Finding& caveat : other_caveats(comparison_, verdict_, best)) add(std::move(caveat), nullptr);
  }

  void add_option(const CandidateResult& option) {
    if (option.error) add({code::kSimulationFailed, Severity::kViolation, {}, {}, *option.error}, &option);
    // The hybrid option already says that this candidate is overloaded, and what to do about it.
    const bool is_hybrid = is_overloaded(option) && std::ranges::any_of(entries_, [&](const Entry& entry) {
                             return entry.option == &option && entry.cause == code::kHybridOption;
                           });
    for (const Finding& finding : option.findings) {
      if (!is_hybrid || !is_lack_of_capacity(finding)) add_priced(finding, &option);
    }
  }

  void add_priced(Finding finding, const CandidateResult* option) {
    finding.at_stake = money_at_stake(finding, option, comparison_);
    if (finding.text.empty() && finding_kind(finding.code) != nullptr)
      finding.text = describe_comparison_finding(finding);
    add(std::move(finding), option);
  }

  void add(Finding finding, const CandidateResult* option) {
    // Some findings of the plan name the candidate that they are about.
    if (option == nullptr && finding.arguments.contains("candidate")) {
      const auto named = std::ranges::find(comparison_.candidates, finding.word("candidate"), &CandidateResult::name);
      if (named != comparison_.candidates.end()) option = &*named;
    }
    Entry& entry = entries_.emplace_back(Entry{std::move(finding), option});
    entry.weight = weight_of(entry.finding, option);
    entry.cause = cause_of(entry.finding, option);
  }

  [[nodiscard]] std::string cause_of(const Finding& finding, const CandidateResult* option) const {
    if (is_baseline(option) && is_lack_of_capacity(finding)) return "the baseline falls short";
    if (option != nullptr && finding.code == code::kTargetMissed && is_overloaded(*option)) return code::kOverloaded;
    const FindingKind* kind = finding_kind(finding.code);
    return kind != nullptr && !kind->merges_with.empty() ? std::string(kind->merges_with) : finding.code;
  }

  /// Returns whether a finding concerns only renting, and is too small to make renting catch up with a purchase.
  [[nodiscard]] bool leaves_renting_behind(const Finding& finding) const {
    if (!finding.path.starts_with("cloud") || finding.code == code::kStorageNotRented ||
        finding.code == code::kCloudPricesScaled || finding.code == code::kCloudListPrice)
      return false;
    if (verdict_.action != Advice::kBuy || !verdict_.rival || !finding.at_stake) return false;
    // Staying at a dearer provider, or renting better instances, can only add to the rent.
    const bool may_lower_rent = finding.code == code::kSlowerGpusCheaper || finding.code == code::kUnusedCloudGpus ||
                                finding.code == code::kLargeStorageRent;
    return !may_lower_rent || Money(*finding.at_stake) + verdict_.margin < verdict_.saving;
  }

  /// Returns whether an option stays behind the leader, whatever becomes of this finding.
  [[nodiscard]] bool loses_anyway(const Finding& finding, const CandidateResult& option) const {
    if (finding.code == code::kHybridOption) return finding.at_stake == 0 && verdict_.action != Advice::kTooClose;
    const std::optional<Money> behind = behind_leader(option, verdict_);
    if (!behind || option.name == verdict_.candidate) return false;
    // In a close call, an option that costs less than the rival would be in the running too.
    if (rules_out(finding)) return *behind >= (verdict_.action == Advice::kTooClose ? verdict_.saving : Money{});
    // What rules an option out comes first, since its other troubles matter only once that is settled.
    if (!is_feasible(option)) return !is_baseline(&option) || verdict_.action == Advice::kBuy;
    // A risk that can only add to an option's cost cannot bring it into the lead.
    const bool only_adds_cost = finding.code == code::kServiceHasNoMargin || finding.code == code::kStorageTooSmall;
    return *behind > (only_adds_cost ? Money{} : Money(finding.at_stake.value_or(0)));
  }

  [[nodiscard]] Weight weight_of(const Finding& finding, const CandidateResult* option) const {
    if (finding.code == code::kSimulationFailed) return Weight::kBlocksAnswer;
    if (option != nullptr ? loses_anyway(finding, *option) : leaves_renting_behind(finding))
      return Weight::kLosesAnyway;
    if (leading_option(verdict_) == nullptr && (rules_out(finding) || finding.code == code::kHybridOption))
      return Weight::kBlocksAnswer;
    if (finding.at_stake > 0) return Weight::kMoney;
    const bool is_note =
        finding.severity == Severity::kNote || finding.at_stake == 0 || finding.code == code::kFillerLeftOut;
    return is_note ? Weight::kNote : Weight::kUnpriced;
  }

  [[nodiscard]] bool is_chiefly_electricity(const Finding& finding) const {
    if (finding.code != code::kStalePrices || std::ranges::count(finding.words("items"), "electricity") == 0)
      return false;
    Finding alone = finding;
    alone.arguments["items"] = std::vector<std::string>{"electricity"};
    return 2 * money_at_stake(alone, nullptr, comparison_).value_or(0) >= finding.at_stake.value_or(0);
  }

  [[nodiscard]] std::string path_of(const Entry& entry) const {
    const Finding& finding = entry.finding;
    const FindingKind* kind = finding_kind(finding.code);
    std::string usual(kind != nullptr ? kind->path : entry.option != nullptr ? ".nodes" : "candidates");
    if (is_chiefly_electricity(finding)) return "site.electricity_per_kwh";
    if (finding.code == code::kOverloadedUntilDelivery) return usual;
    if (usual == "workload.trace" && plan_.workload.generate) return "workload.generate";
    const bool is_vague = finding.path.empty() || finding.path == "workload" || finding.path == "cloud";
    if (!is_vague && usual != "catalog") return finding.path;
    if (!usual.starts_with('.')) return usual;
    if (is_baseline(entry.option)) return "existing" + usual;
    const std::string path = entry.option == nullptr ? "" : candidate_path(plan_, entry.option->name, usual.substr(1));
    return path.empty() ? "candidates" : path;
  }

  [[nodiscard]] std::string name_of(const CandidateResult* option) const {
    return is_baseline(option) ? "today's cluster" : quoted_design(option->name);
  }

  /// Says how the option of an entry stands against the leader.
  [[nodiscard]] std::string standing(const Entry& entry) const {
    if (entry.option == nullptr) return entry.weight == Weight::kLosesAnyway ? " Renting would still cost more." : "";
    const std::optional<Money> behind = behind_leader(*entry.option, verdict_);
    if (entry.finding.code == code::kHybridOption || !behind) return "";
    if (entry.weight == Weight::kLosesAnyway && *behind > Money{})
      return fmt::format(" It costs {} more than the leading option anyway.", money(*behind));
    if (rules_out(entry.finding) && entry.weight == Weight::kMoney)
      return fmt::format(" It costs {} less than the leading option.", money(-*behind));
    return "";
  }

  /// Writes the sentences about the first entry's option, or about the plan, and then names the other options.
  [[nodiscard]] std::string text_of(const std::vector<const Entry*>& group) const {
    constexpr std::size_t kMostSentences = 3;
    const Entry& first = *group.front();
    std::vector<std::string> sentences;
    std::vector<std::string> others;
    const auto add_once = [](std::vector<std::string>& list, const std::string& item) {
      if (!item.empty() && std::ranges::count(list, item) == 0) list.push_back(item);
    };
    for (const Entry* entry : group) {
      if (entry->option == first.option || entry->option == nullptr) {
        add_once(sentences, entry->finding.text);
      } else {
        add_once(others, name_of(entry->option));
      }
    }
    std::string text;
    if (first.option != nullptr && !first.finding.arguments.contains("candidate"))
      text = is_baseline(first.option) ? "Today's cluster: " : name_of(first.option) + ": ";
    for (std::size_t index = 0; index < std::min(kMostSentences, sentences.size()); ++index)
      text += (index > 0 ? " " : "") + as_whole_sentence(sentences[index]);
    if (sentences.size() > kMostSentences)
      text +=
          fmt::format(" There {}.", sentences.size() == kMostSentences + 1
                                        ? "is one more of this kind"
                                        : fmt::format("are {} more of this kind", sentences.size() - kMostSentences));
    if (sentences.empty()) text += title_of(first.finding) + '.';
    text += standing(first);
    if (!others.empty())
      text += fmt::format(" This {} {}.", first.option != nullptr ? "also concerns" : "matters most for",
                          listed(others, "and"));
    return text;
  }

  /// Ends a reader's message, which may be a fragment, with a full stop.
  static std::string as_whole_sentence(const std::string& text) {
    return text.ends_with('.') || text.ends_with('?') ? text : text + '.';
  }

  /// Presents the baseline's lack of capacity as the reason to plan at all, and not as a fault of the plan.
  void describe_shortfall(const CandidateResult& baseline, RankedFinding& ranked) const {
    const std::vector<Shortfall> shortfalls = shortfalls_of(baseline);
    ranked.title =
        fmt::format("Today's cluster falls short from year {}", shortfalls.empty() ? 1 : shortfalls.front().year);
    ranked.severity = std::min(ranked.severity, Severity::kWarning);
    ranked.text = baseline_outcome(baseline, comparison_);
    if (ranked.at_stake)
      ranked.text += fmt::format(" The leading option costs {} more than living with that.", money(*ranked.at_stake));
    if (find_code(baseline.findings, code::kTargetMissed) != nullptr && ranked.at_stake) ranked.path = "targets";
  }

  [[nodiscard]] RankedFinding merged(const std::vector<const Entry*>& group) const {
    const Entry& first = *group.front();
    RankedFinding ranked{.code = first.finding.code,
                         .severity = first.weight >= Weight::kNote ? Severity::kNote
                                     : rules_out(first.finding)    ? Severity::kViolation
                                                                   : Severity::kWarning,
                         .title = title_of(first.finding),
                         .text = text_of(group),
                         .path = path_of(first)};
    // Nothing is gained by relaxing a limit for an option that would then still lose to a ranked one.
    const bool is_futile = first.option != nullptr && first.weight == Weight::kLosesAnyway &&
                           first.finding.severity == Severity::kViolation &&
                           std::ranges::any_of(comparison_.candidates, [&](const CandidateResult& other) {
                             return other.rank && other.tco <= first.option->tco;
                           });
    if (!is_futile) ranked.fix = fix_for(first.finding, first.option, comparison_, plan_, base_);
    if (first.weight == Weight::kMoney) ranked.at_stake = Money(first.finding.at_stake.value_or(0));
    for (const Entry* entry : group) {
      if (entry->option != nullptr && std::ranges::count(ranked.options, entry->option->name) == 0)
        ranked.options.push_back(entry->option->name);
    }
    if (is_baseline(first.option) && is_lack_of_capacity(first.finding)) describe_shortfall(*first.option, ranked);
    return ranked;
  }

  const Comparison& comparison_;
  const Verdict& verdict_;
  const Plan& plan_;
  const Catalog& base_;
  std::vector<Entry> entries_;
};

}  // namespace
}  // namespace finding_ranks

std::vector<RankedFinding> ranked_findings(const Comparison& comparison, const Plan& plan, const Catalog& base) {
  return finding_ranks::Ranker(comparison, plan, base).rank();
}

}  // namespace rackcast
