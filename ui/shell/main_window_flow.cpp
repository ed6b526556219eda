// The way from the start page through the steps to a comparison.
#include "ui/pages/plan/workload_form.hpp"
#include "ui/pages/plan/workload_page.hpp"
#include "ui/pages/results/results_page.hpp"
#include "ui/pages/start/start_page.hpp"
#include "ui/shell/main_window.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

void MainWindow::connect_start_page() {
  connect(start_, &StartPage::traces_wanted, this, [this] {
    if (may_discard()) open_traces(choose_traces(this));
  });
  connect(start_, &StartPage::plan_made, this, [this](const Plan& plan) {
    if (may_discard()) open_plan(plan, {}, false);
  });
  connect(start_, &StartPage::candidates_suggested, this, &MainWindow::take_suggestions);
  connect(start_, &StartPage::file_chosen, this, [this](const QString& path) {
    if (may_discard()) open_file(path);
  });
  connect(start_, &StartPage::example_chosen, this, [this](const std::string& name) {
    if (may_discard()) open_example(name);
  });
  connect(start_, &StartPage::copy_chosen, this, [this](const Recovery::Copy& copy) {
    if (!may_discard()) return;
    attempt([&] {
      recovery_.recover(copy);
      compare();
    });
  });
  connect(start_, &StartPage::results_wanted, this, [this] { show_page(Page::kDecision); });
  connect(results_, &ResultsPage::compared, this,
          [this] { start_->set_recommendation(results_->comparison().value_or(Comparison{}).recommendation); });
}

void MainWindow::take_suggestions(const Plan& suggested, const QString& class_notice) {
  // The user may have chosen classes while the search ran.
  const WorkloadSpec& workload = document_.plan().workload;
  const bool takes_classes = !class_notice.isEmpty() && !workload.job_class && workload.class_rules.empty();
  document_.restructure([&](Plan& plan) {
    for (const Candidate& candidate : suggested.candidates) add_candidate(plan, candidate);
    if (plan.targets.empty()) plan.targets = suggested.targets;
    if (!takes_classes) return;
    plan.workload.job_class = suggested.workload.job_class;
    plan.workload.class_rules = suggested.workload.class_rules;
  });
  if (takes_classes) show_text(notice_, tr("%1 The Start page gives the evidence.").arg(class_notice));
  compare();
}

void MainWindow::compare() {
  if (!missing_files(document_.plan()).empty()) {
    update_banner();
    show_page(Page::kJobs);
    return;
  }
  if (document_.plan().candidates.empty()) {
    if (document_.plan().workload.is_empty()) return show_page(Page::kSearch);
    if (!workload_->audit()) return show_page(Page::kJobs);
    show_page(Page::kStart);
    return start_->suggest_candidates();
  }
  show_page(Page::kDecision);
  results_->run();
}

}  // namespace rackcast::ui
