#pragma once

#include <QWidget>

#include "hardware_db/support/text_table.hpp"
#include "simcore/calibration/calibrate.hpp"
#include "simcore/planning/results/result.hpp"
#include "ui/shell/command_runner.hpp"
#include "ui/shell/plan_document.hpp"

class QLabel;
class QTabWidget;

namespace rackcast::ui {

class PlanForm;

/// Fits a profile to measurements of a real machine, and checks the machine against what was ordered.
class CalibrationPage : public QWidget {
  Q_OBJECT

 public:
  explicit CalibrationPage(PlanDocument& document);

  /// Adds measurement files. This and the next two functions show any error on the page.
  void import(const std::vector<std::filesystem::path>& files);
  /// Runs the probe on this machine and on the storage that holds `out`. Saves its results as `out`, and imports them.
  void run_probe(const std::filesystem::path& out);
  /// Saves the fitted profile as `out`, and adds it to the plan.
  void use_in_plan(const std::filesystem::path& out);

  /// Adds a saved profile to the plan. Throws InputError if it is not valid.
  void name_in_plan(const std::filesystem::path& profile);

  [[nodiscard]] CommandRunner& runner() { return runner_; }

  /// Takes the results of the plan as it stands, to show what the plan's profiles changed in them.
  void set_comparison(const Comparison& comparison);

 Q_SIGNALS:
  void comparison_wanted();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void attempt(const std::function<void()>& action);

  void build_form();
  void add_measurements(PlanForm& form, PlanForm& own);
  void add_profiles(PlanForm& form);
  void show_results();
  void show_profile(const Profile& profile);
  void show_acceptance();
  void show_changes();

  PlanDocument& document_;
  PlanDocument edits_{PlanDocument::Role::kScratch};
  CommandRunner runner_;
  std::vector<std::filesystem::path> files_;
  std::vector<Readings> readings_;
  std::filesystem::path probe_out_;
  CalibrationOptions options_;
  std::optional<std::string> candidate_;
  bool quick_ = false;
  QLabel* status_;
  QLabel* error_;
  QScrollArea* form_;
  QScrollArea* fit_;
  QScrollArea* acceptance_;
  QScrollArea* changes_;
  QTabWidget* tabs_;
  std::vector<TextTable> effect_;  ///< of the profiles, on the plan `compared_`
  std::optional<Plan> compared_;
};

}  // namespace rackcast::ui
