#pragma once

#include <QWidget>

#include "simcore/calibration/calibrate.hpp"
#include "ui/shell/command_runner.hpp"
#include "ui/shell/plan_document.hpp"

class QLabel;

namespace rackcast::ui {

class PlanForm;

/// Measurements of a real machine: the profile that they give, and whether the machine is as ordered.
class CalibrationPage : public QWidget {
  Q_OBJECT

 public:
  explicit CalibrationPage(PlanDocument& document);

  // A failure of these shows on the page.
  void import(const std::vector<std::filesystem::path>& files);
  /// Keeps the probe's file as `out`, measures the storage of its folder, and imports it.
  void run_probe(const std::filesystem::path& out);
  /// Saves the profile, and names it in the plan.
  void use_in_plan(const std::filesystem::path& out);

  /// Throws InputError.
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
