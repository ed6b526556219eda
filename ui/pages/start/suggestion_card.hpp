#pragma once

#include "simcore/reports/studies/suggestion_text.hpp"
#include "ui/pages/start/step_card.hpp"
#include "ui/shell/command_runner.hpp"
#include "ui/shell/plan_document.hpp"

class QScrollArea;

namespace rackcast::ui {

/// Searches for candidates within the plan's limits, adds them as one undo step, and shows the progress and advice.
class SuggestionCard : public StepCard {
  Q_OBJECT

 public:
  explicit SuggestionCard(PlanDocument& document);

  /// Starts the search. What it finds replaces the earlier suggestions that have not been edited.
  void search();
  [[nodiscard]] CommandRunner& runner() { return runner_; }

 Q_SIGNALS:
  /// `notice` names the job classes that were taken from the trace, or says what FP8 changes. It may be empty.
  void candidates_added(const QString& notice);

 private:
  /// Returns the plan without the earlier suggestions.
  [[nodiscard]] Plan plan_to_search() const;
  [[nodiscard]] bool has_plan_changed() const;
  void take_answer(const std::string& json);
  void add_candidates();
  void show_state();

  PlanDocument& document_;
  CommandRunner runner_;
  Plan asked_;
  std::vector<Candidate> suggested_;  ///< by every search of this plan, because undo can bring any of them back
  std::optional<FirstPlan> pending_;  ///< suggestions that all break a limit, until the user asks to see them
  std::vector<std::string> advice_;
  QString error_;
  QWidget* button_;
  QScrollArea* state_;
};

}  // namespace rackcast::ui
