// Tabulates the differences between a pinned result and the current one.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/verdict/judge.hpp"
#include "simcore/planning/results/worst_year.hpp"
#include "simcore/reports/decision/decision_summary.hpp"
#include "simcore/reports/decision/what_if_text.hpp"

namespace rackcast {
namespace {

constexpr const char* kUnchanged = "same";

/// One of the two results, with its plan.
struct ComparedSide {
  const Comparison& comparison;
  const Plan& plan;
  Verdict verdict = judge(comparison);
  std::vector<OptionSummary> options = summarise_options(comparison);

  /// Returns the option that the verdict chooses, or null.
  [[nodiscard]] const OptionSummary* leader() const {
    return verdict.action == Advice::kNone ? nullptr : &options.front();
  }
  [[nodiscard]] std::string verdict_text() const {
    return verdict_word(verdict.action) + (verdict.candidate ? ": " + *verdict.candidate : "");
  }
};

class DifferenceWriter {
 public:
  DifferenceWriter(const ComparedSide& pinned, const ComparedSide& now, const Catalog& base)
      : pinned_(pinned), now_(now), base_(base) {}

  TextTable write() && {
    add_inputs();
    const bool holds = pinned_.verdict.action == now_.verdict.action && bought(pinned_) == bought(now_);
    table_.add_total({"Verdict", pinned_.verdict_text(), now_.verdict_text(), holds ? kUnchanged : "flips"});
    add_costs();
    add_figure(
        "Saving against the rival",
        [](const ComparedSide& side) {
          return side.verdict.rival ? std::optional(side.verdict.saving.amount()) : std::nullopt;
        },
        money_, same_currency_);
    if (now_.comparison.has_jobs())
      add_figure("Worst-year wait, 95th percentile", worst_wait, [](double s) { return in_words(Seconds(s)); }, true);
    add_figure("Highest nameplate power", power, [](double kw) { return grouped(kw, 1) + " kW"; }, true);
    return std::move(table_);
  }

 private:
  using Format = std::function<std::string(double)>;

  static const CandidateResult* fleet_in(const ComparedSide& side) {
    return side.leader() != nullptr ? side.leader()->fleet : nullptr;
  }
  static std::optional<double> worst_wait(const ComparedSide& side) {
    const CandidateResult* fleet = fleet_in(side);
    const WorstYear worst = fleet != nullptr ? worst_year_of(*fleet) : WorstYear{};
    // An estate that rents by bursting has other waits than its baseline, and the result does not hold them.
    const bool bursts = fleet != nullptr && side.leader()->option.action == Advice::kRent && !side.leader()->candidate;
    return worst.wait_s && !worst.overloaded && !bursts ? std::optional(worst.wait_s->p95) : std::nullopt;
  }
  static std::optional<double> power(const ComparedSide& side) {
    const CandidateResult* fleet = fleet_in(side);
    return fleet != nullptr ? std::optional(fleet->max_it_kw) : std::nullopt;
  }

  /// Returns the index in the pinned plan of a candidate of the current one. It is found by its name, or else by its
  /// place, as after a change of its nodes.
  [[nodiscard]] std::optional<std::size_t> pinned_index(std::size_t index) const {
    const std::vector<CandidateResult>& before = pinned_.comparison.candidates;
    const std::vector<CandidateResult>& after = now_.comparison.candidates;
    const auto named = std::ranges::find(before, after.at(index).name, &CandidateResult::name);
    if (named != before.end()) return static_cast<std::size_t>(named - before.begin());
    const bool is_renamed =
        before.size() == after.size() && std::ranges::count(after, before[index].name, &CandidateResult::name) == 0;
    return is_renamed ? std::optional(index) : std::nullopt;
  }

  /// Identifies the candidate of a side's verdict by its name in the pinned result.
  [[nodiscard]] std::optional<std::string> bought(const ComparedSide& side) const {
    const std::vector<CandidateResult>& all = side.comparison.candidates;
    const auto found = std::ranges::find(all, side.verdict.candidate, &CandidateResult::name);
    const auto index = &side == &now_ && found != all.end()
                           ? pinned_index(static_cast<std::size_t>(found - all.begin()))
                           : std::nullopt;
    return index ? pinned_.comparison.candidates[*index].name : side.verdict.candidate;
  }

  static std::string change_text(std::optional<double> before, std::optional<double> after, const Format& format) {
    if (!before || !after) return before || after ? "" : kUnchanged;
    if (format(std::abs(*after - *before)) == format(0)) return kUnchanged;
    return (*after > *before ? "+" : "-") + format(std::abs(*after - *before));
  }

  void add_figure(const std::string& label, const std::function<std::optional<double>(const ComparedSide&)>& figure,
                  const Format& format, bool is_comparable) {
    const std::optional<double> before = figure(pinned_);
    const std::optional<double> after = figure(now_);
    if (!before && !after) return;
    table_.rows.push_back({label, before ? format(*before) : kNoFigure, after ? format(*after) : kNoFigure,
                           is_comparable ? change_text(before, after, format) : ""});
  }

  void add_input(WhatIfInput input, const std::string& label, std::optional<std::size_t> pinned_candidate = {},
                 std::optional<std::size_t> candidate = {}) {
    const std::optional<double> before = what_if_value(pinned_.plan, input, pinned_candidate, base_);
    const std::optional<double> after = what_if_value(now_.plan, input, candidate, base_);
    if (before == after) return;
    const std::string& currency = now_.comparison.currency;
    const Format format = [&](double value) { return what_if_value_text(input, value, currency); };
    table_.rows.push_back({label, what_if_value_text(input, before, currency),
                           what_if_value_text(input, after, currency),
                           same_currency_ ? change_text(before, after, format) : ""});
  }

  void add_inputs() {
    for (std::size_t each = 0; each < kWhatIfKeys.size(); ++each) {
      const auto input = static_cast<WhatIfInput>(each);
      if (input != WhatIfInput::kNodes) add_input(input, what_if_label(input));
    }
    for (std::size_t index = 0; index < now_.comparison.candidates.size(); ++index) {
      if (const auto before = pinned_index(index))
        add_input(WhatIfInput::kNodes, "Nodes of " + now_.comparison.candidates[index].name, before, index);
    }
    Plan restored = now_.plan;
    restore_what_ifs(restored, pinned_.plan);
    if (restored != pinned_.plan) table_.rows.push_back({"Other settings", "", "", "changed"});
  }

  [[nodiscard]] bool is_same_option(const OptionSummary& before, const OptionSummary& after) const {
    if (!before.candidate || !after.candidate) return before.is_same(after);
    return pinned_index(*after.candidate) == before.candidate;
  }

  /// Adds an option that at least one of the results has.
  void add_cost(const OptionSummary* before, const OptionSummary* after) {
    const auto cost = [](const OptionSummary* row) {
      const bool has_failed = row == nullptr || (row->candidate && row->fleet == nullptr);
      return has_failed ? std::nullopt : std::optional(row->option.cost.amount());
    };
    const auto cell = [&](const OptionSummary* row) -> std::string {
      if (row == nullptr) return kNoFigure;
      const std::optional<double> amount = cost(row);
      if (!amount) return row->obstacle;
      return money_(*amount) + (row->obstacle.empty() ? "" : " (" + row->obstacle + ')');
    };
    table_.rows.push_back({"Cost: " + (after != nullptr ? after : before)->label, cell(before), cell(after),
                           same_currency_ ? change_text(cost(before), cost(after), money_) : ""});
  }

  void add_costs() {
    for (const OptionSummary& after : now_.options) {
      const auto before =
          std::ranges::find_if(pinned_.options, [&](const OptionSummary& each) { return is_same_option(each, after); });
      add_cost(before != pinned_.options.end() ? &*before : nullptr, &after);
    }
    for (const OptionSummary& before : pinned_.options) {
      if (std::ranges::none_of(now_.options, [&](const OptionSummary& each) { return is_same_option(before, each); }))
        add_cost(&before, nullptr);
    }
  }

  const ComparedSide& pinned_;
  const ComparedSide& now_;
  const Catalog& base_;
  bool same_currency_ = pinned_.comparison.currency == now_.comparison.currency;
  Format money_ = short_amount;
  TextTable table_{same_currency_ ? fmt::format("Differences ({})", now_.comparison.currency)
                                  : fmt::format("Differences (pinned in {}, now in {})", pinned_.comparison.currency,
                                                now_.comparison.currency),
                   {"", "Pinned", "Now", "Change"},
                   "lr"};
};

}  // namespace

TextTable difference_table(const Comparison& pinned, const Plan& pinned_plan, const Comparison& now, const Plan& plan,
                           const Catalog& base) {
  const ComparedSide before{pinned, pinned_plan};
  const ComparedSide after{now, plan};
  return DifferenceWriter(before, after, base).write();
}

}  // namespace rackcast
