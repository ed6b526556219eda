#pragma once

#include <QWidget>

#include "simcore/calibration/calibrate.hpp"
#include "ui/shell/command_runner.hpp"
#include "ui/shell/plan_document.hpp"

class QLabel;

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
};

}  // namespace rackcast::ui
