#pragma once

#include <QWidget>

#include "simcore/planning/comparison/starter.hpp"
#include "simcore/reports/studies/suggestion_text.hpp"
#include "ui/shell/command_runner.hpp"
#include "ui/shell/plan_document.hpp"
#include "ui/shell/recovery.hpp"

class QVBoxLayout;
class QScrollArea;

namespace rackcast::ui {

class PlanForm;

/// Offers the ways to start: from accounting data, a short questionnaire, a recent plan or an example.
class StartPage : public QWidget {
  Q_OBJECT

 public:
  explicit StartPage(const PlanDocument& document);

  /// Returns the questionnaire's latest answers. The country and currency start from the user's locale.
  [[nodiscard]] const Answers& answers() const { return answers_; }
  void ask_questions();
  /// Searches for candidates for the open plan. Emits `candidates_suggested`, unless that fails or is cancelled.
  void suggest_candidates();
  [[nodiscard]] CommandRunner& runner() { return runner_; }
  /// Shows the recommendation for the open plan. Pass no sentences while there is none.
  void set_recommendation(const std::vector<std::string>& sentences);

 Q_SIGNALS:
  void traces_wanted();
  void plan_made(const rackcast::Plan& plan);
  /// Carries a copy of the open plan, with the suggestions, and the wait target and job classes that they were found
  /// for. `class_notice` names the classes that were taken from the trace, if any were.
  void candidates_suggested(const rackcast::Plan& plan, const QString& class_notice);
  void file_chosen(const QString& path);
  void example_chosen(const std::string& name);
  void copy_chosen(const rackcast::ui::Recovery::Copy& copy);
  void results_wanted();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void save_collect_script();
  void build_choices();
  void build_side();
  void build_questions(QVBoxLayout* column);
  void build_limits(PlanForm& form);
  void build_search_state(QVBoxLayout* column);
  void search_from_answers();
  void search(const QByteArray& plan);
  void take_answer(const std::string& json);
  void accept_suggestions();

  const PlanDocument& document_;
  PlanDocument edits_{PlanDocument::Role::kScratch};
  Answers answers_;
  int growth_percent_ = 0;
  std::optional<double> later_budget_;
  int later_budget_year_ = 3;
  bool asking_ = false;
  CommandRunner runner_;
  QString error_;
  std::optional<FirstPlan> pending_;  ///< suggestions that all break a limit, until the user asks to see them
  std::vector<std::string> advice_;   ///< on the suggestions in the open plan
  std::vector<std::string> recommendation_;
  QScrollArea* choices_;
  QScrollArea* side_;
};

}  // namespace rackcast::ui
