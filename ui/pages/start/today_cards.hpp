#pragma once

#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/replay_result.hpp"
#include "workloads/audit.hpp"

class QVBoxLayout;

// The figures on the cards of the Today page. Each function adds them to the column inside a card.
namespace rackcast::ui {

class PlanForm;

/// Adds the size of the plan's existing estate, and its node groups with the year in which each retires.
void add_estate_summary(PlanForm& form);
void add_jobs_summary(QVBoxLayout* column, const Audit& audit);
void add_gpu_use_summary(QVBoxLayout* column, const Audit& audit);
void add_backtest_summary(QVBoxLayout* column, const Backtest& backtest, const ReplayResult& replay);
void add_services_summary(QVBoxLayout* column, const std::vector<ServiceSpec>& services);

}  // namespace rackcast::ui
