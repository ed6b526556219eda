#include "ui/shell/step_status.hpp"

#include <QObject>
#include <QStringList>
#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "simcore/reports/decision/decision_summary.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

QString count_text(std::size_t count, const char* noun) { return localized(qt(counted(count, noun))); }

StepStatus today_status(const Plan& plan) {
  if (!missing_files(plan).empty()) return {Mark::kNeedsAttention, QObject::tr("A file is missing")};
  if (plan.workload.is_empty() && plan.services.empty()) return {Mark::kToDo, QObject::tr("No work yet")};
  const Candidate estate = plan.existing.value_or(Candidate{});
  int gpus = 0;
  for (const NodeGroupSpec& group : estate.cluster.nodes)
    gpus += group.has_gpus() ? group.count * group.gpus_per_node : 0;
  if (gpus > 0)
    return {Mark::kDone, QObject::tr("%1 in service").arg(count_text(static_cast<std::size_t>(gpus), "GPU"))};
  if (plan.workload.is_empty()) return {Mark::kDone, count_text(plan.services.size(), "service")};
  return {Mark::kDone, plan.workload.generate ? QObject::tr("Generated jobs") : QObject::tr("Recorded jobs")};
}

StepStatus limits_status(const Plan& plan) {
  QStringList parts;
  double money = plan.budget.value_or(0);
  for (const YearBudget& budget : plan.budgets) money += budget.amount;
  if (plan.budget || !plan.budgets.empty()) parts << qt(short_amount(money));
  if (plan.site.max_it_kw) parts << QString("%1 kW").arg(*plan.site.max_it_kw);
  if (!plan.targets.empty()) parts << QString("%1 h").arg(plan.targets.front().wait_hours, 0, 'g', 4);
  if (parts.empty() && plan.site.max_racks) parts << count_text(static_cast<std::size_t>(*plan.site.max_racks), "rack");
  if (parts.empty()) return {Mark::kToDo, QObject::tr("None set")};
  return {Mark::kDone, localized(parts.join(" · "))};
}

StepStatus options_status(const WindowState& state) {
  const std::size_t count = state.plan.candidates.size();
  if (count == 0) return {Mark::kToDo, QObject::tr("None yet")};
  if (state.result == nullptr) return {Mark::kDone, count_text(count, "candidate")};
  const auto feasible =
      std::ranges::count_if(state.result->candidates, [](const auto& c) { return c.rank.has_value(); });
  return {feasible > 0 ? Mark::kDone : Mark::kNeedsAttention,
          QObject::tr("%1 of %2 feasible").arg(feasible).arg(count)};
}

StepStatus decision_status(const WindowState& state) {
  if (state.result != nullptr) {
    const Advice action = state.result->verdict.action;
    return {action == Advice::kNone || action == Advice::kTooClose ? Mark::kNeedsAttention : Mark::kDone,
            qt(verdict_word(action))};
  }
  if (state.has_failed) return {Mark::kNeedsAttention, QObject::tr("Failed")};
  return {Mark::kToDo, state.is_comparing ? QObject::tr("Comparing…") : QObject::tr("Not compared")};
}

}  // namespace

StepStatus status_of(Step step, const WindowState& state) {
  switch (step) {
    case Step::kToday:
      return state.has_unread_jobs ? StepStatus{Mark::kNeedsAttention, QObject::tr("Jobs not read")}
                                   : today_status(state.plan);
    case Step::kLimits: return limits_status(state.plan);
    case Step::kOptions: return options_status(state);
    case Step::kDecision: return decision_status(state);
    case Step::kDocuments: break;
  }
  if (state.has_document) return {Mark::kDone, QObject::tr("Saved")};
  return {Mark::kToDo, state.result != nullptr ? QObject::tr("Ready to write") : QObject::tr("After the decision")};
}

}  // namespace rackcast::ui
