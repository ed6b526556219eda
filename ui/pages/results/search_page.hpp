#pragma once

#include <QWidget>

#include "simcore/planning/results/result.hpp"
#include "simcore/planning/results/use_studies.hpp"
#include "ui/shell/command_runner.hpp"
#include "ui/widgets/forms/field_form.hpp"

class QComboBox;
class QLabel;

namespace rackcast::ui {

/// Runs the design search, shows the roadmap of one design at a time, and adds designs to the plan as candidates.
class SearchPage : public QWidget {
  Q_OBJECT

 public:
  explicit SearchPage(PlanDocument& document);

  [[nodiscard]] CommandRunner& runner() { return runner_; }

 Q_SIGNALS:
  void limits_wanted();

 private:
  void build_form();
  void run();
  void show_introduction();
  void show_front();
  void add_designs(QVBoxLayout* column);
  void show_roadmap();
  void choose_design(std::size_t index);
  void adopt_design(std::size_t index);

  PlanDocument& document_;
  CommandRunner runner_;
  std::optional<Plan> asked_;
  Comparison front_;
  bool wants_use_effect_ = false;
  std::optional<UseEffect> use_effect_;
  QScrollArea* form_;
  QScrollArea* result_;
  QLabel* stale_;
  QLabel* added_;
  QComboBox* design_ = nullptr;  // this and `roadmap_` exist while a front is shown
  QWidget* roadmap_ = nullptr;
};

}  // namespace rackcast::ui
