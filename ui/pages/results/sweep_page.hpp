#pragma once

#include <QWidget>

#include "simcore/planning/results/result.hpp"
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
    std::string path, values;
  };

  void build_form();
  void run();
  void show_introduction();
  void show_table();
  void save();

  const PlanDocument& document_;
  PlanDocument edits_{PlanDocument::Role::kScratch};
  std::vector<Axis> axes_{{"candidates[0].nodes[0].count", "2..5"}};
  std::string folder_, sbatch_options_;
  bool on_slurm_ = false;
  CommandRunner runner_;
  std::optional<Plan> plan_of_table_;
  std::vector<std::string> axes_of_table_;
  SweepTable table_;
  QScrollArea* form_;
  QScrollArea* result_;
  QLabel* status_;
};

}  // namespace rackcast::ui
