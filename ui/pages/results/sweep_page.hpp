#pragma once

#include <QWidget>

#include "simcore/planning/results/result.hpp"
#include "ui/pages/results/sweep_axes.hpp"
#include "ui/shell/command_runner.hpp"
#include "ui/shell/plan_document.hpp"

class QLabel;

namespace rackcast::ui {

/// Runs a parameter sweep of the open plan, on this machine or as a Slurm job array.
class SweepPage : public QWidget {
  Q_OBJECT

 public:
  explicit SweepPage(const PlanDocument& document);

  [[nodiscard]] CommandRunner& runner() { return runner_; }

 private:
  struct Axis {
    std::string part, key;
    std::string numbers;               ///< as typed, for a numeric key
    std::vector<std::string> choices;  ///< for any other key
    const Field* field = nullptr;
    QString label;

    [[nodiscard]] std::string path() const { return part.empty() ? key : part + '.' + key; }
  };

  [[nodiscard]] static Axis growth_axis() { return {"workload", "growth", "0..40:20"}; }
  [[nodiscard]] std::vector<QWidget*> axis_row(PlanForm& form, const std::vector<SweepPart>& parts, Axis& axis) const;
  [[nodiscard]] std::vector<std::string> axis_arguments() const;
  void build_form();
  void run();
  void show_introduction();
  void show_table();
  void save();

  const PlanDocument& document_;
  PlanDocument edits_{PlanDocument::Role::kScratch};
  std::vector<Axis> axes_{{"candidates[0].nodes[0]", "count", "2..5"}};
  std::string folder_, sbatch_options_;
  bool on_slurm_ = false;
  CommandRunner runner_;
  std::optional<Plan> plan_of_table_;
  std::vector<std::string> axes_of_table_;
  std::vector<const Field*> swept_;  // the keys of the table's first columns
  SweepTable table_;
  QScrollArea* form_;
  QScrollArea* result_;
  QLabel* status_;
};

}  // namespace rackcast::ui
