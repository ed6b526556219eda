// The way from the start page through the steps to a comparison.
#include "ui/pages/decision/live_result.hpp"
#include "ui/pages/plan/workload_form.hpp"
#include "ui/pages/start/limits_page.hpp"
#include "ui/pages/start/start_page.hpp"
#include "ui/pages/start/suggestion_card.hpp"
#include "ui/pages/start/today_page.hpp"
#include "ui/shell/main_window.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

void MainWindow::connect_start_page() {
  connect(start_, &StartPage::traces_wanted, this, [this] {
    if (may_discard()) open_traces(choose_traces(this));
  });
  connect(start_, &StartPage::plan_made, this, [this](const Plan& plan) {
    if (!may_discard()) return;
    document_.open(plan, {}, false);
    suggest_options();  // the questionnaire has asked for the limits
  });
  connect(today_, &TodayPage::traces_wanted, start_, &StartPage::traces_wanted);
  connect(today_, &TodayPage::page_wanted, this, &MainWindow::show_page);
  connect(&limits_->suggestions(), &SuggestionCard::candidates_added, this, &MainWindow::show_suggestions);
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
}

void MainWindow::suggest_options() {
  show_page(Page::kLimits);
  limits_->suggestions().search();
}

void MainWindow::show_suggestions(const QString& class_notice) {
  if (!class_notice.isEmpty()) show_text(notice_, class_notice);
  // A user who went elsewhere during the search stays there.
  if (limits_->isVisible()) show_page(Page::kDecision);
  results_->run();
}

void MainWindow::compare() {
  if (!missing_files(document_.plan()).empty()) {
    update_banner();
    show_page(Page::kJobs);
    return;
  }
  if (const Plan& plan = document_.plan(); plan.candidates.empty())
    return show_page(plan.workload.is_empty() && plan.services.empty() ? Page::kToday : Page::kLimits);
  show_page(Page::kDecision);
  results_->run();
}

}  // namespace rackcast::ui
