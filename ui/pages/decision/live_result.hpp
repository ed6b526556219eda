#pragma once

#include <QObject>
#include <QTimer>
#include <optional>
#include <vector>

#include "simcore/planning/results/finished_year.hpp"
#include "simcore/planning/what_if/what_if.hpp"
#include "ui/shell/command_runner.hpp"
#include "ui/shell/plan_document.hpp"

namespace rackcast::ui {

/// Keeps the comparison of the open plan up to date. A change of prices or limits is previewed at once, and every
/// change is compared again after a pause. When nothing else is to do, it finds the flips that need replays, and then
/// the ranges.
class LiveResult : public QObject {
  Q_OBJECT

 public:
  /// A comparison with the plan that it is about.
  struct Result {
    Plan plan;
    Comparison comparison;
  };

  LiveResult(PlanDocument& document, QObject* parent);

  /// Returns whether the plan is valid, has candidates, and finds its files.
  [[nodiscard]] bool can_run() const;
  void run();
  /// Shortens the pause before the next comparison, for a change that is known to be complete.
  void hurry();
  /// Stops whatever is running or scheduled. The next edit schedules a new comparison.
  void cancel();
  /// Compares the plan with this many Monte Carlo samples, in the foreground.
  void calculate_ranges(int samples);
  void set_follows_edits(bool on);
  void set_works_in_background(bool on);
  /// Chooses the candidate whose node count the controls vary.
  void set_varied_candidate(std::optional<std::size_t> candidate);

  /// Returns the last full comparison, which may be out of date.
  [[nodiscard]] std::optional<Comparison> comparison() const {
    return compared_ ? std::optional(compared_->comparison) : std::nullopt;
  }
  /// Returns the preview of the plan if there is one, and otherwise the last comparison. It is null before the first.
  [[nodiscard]] const Result* shown() const { return preview_ ? &*preview_ : compared_ ? &*compared_ : nullptr; }
  [[nodiscard]] bool is_fresh() const { return compared_ && compared_->plan == document_.plan(); }
  /// Returns whether `shown` is about the plan as it stands.
  [[nodiscard]] bool is_current() const { return preview_ || is_fresh(); }
  [[nodiscard]] bool is_coming() const {
    return runner_.is_running() || ranges_runner_.is_running() || (pause_.isActive() && can_run());
  }
  [[nodiscard]] const QString& error() const { return error_; }
  /// Returns the years that the last comparison to start has finished.
  [[nodiscard]] const std::vector<FinishedYear>& years() const { return years_; }
  /// Returns whether `years` belong to a running comparison that will replace an out-of-date or missing result.
  [[nodiscard]] bool has_early_years() const {
    return runner_.is_running() && !years_.empty() && running_plan_ == document_.plan() && !is_fresh();
  }
  /// Returns the controls for `shown`, with the flips that are known so far.
  [[nodiscard]] std::vector<WhatIfControl> controls() const;
  [[nodiscard]] std::optional<std::size_t> varied_candidate() const { return varied_; }
  /// Says what is being worked out in the background, or why that failed. It is empty if nothing is.
  [[nodiscard]] QString background_status() const;

  /// Keeps the shown result to compare later ones with.
  void pin();
  void unpin();
  [[nodiscard]] const std::optional<Result>& pinned() const { return pinned_; }

  [[nodiscard]] CommandRunner& runner() { return runner_; }
  [[nodiscard]] CommandRunner& ranges_runner() { return ranges_runner_; }

 Q_SIGNALS:
  void compared();       ///< a full comparison has arrived
  void shown_changed();  ///< `shown`, the flips or the pinned result have changed
  void state_changed();
  void year_finished();

 private:
  void follow_document();
  void follow_edit();
  void take_result(const std::string& json, const Plan& plan);
  void fail(const QString& message);
  void start_background_work();
  void take_background_answer(const std::string& json);
  void stop_background_work();

  PlanDocument& document_;
  CommandRunner runner_, ranges_runner_, background_;
  QTimer pause_, idle_;
  bool follows_edits_ = true, works_in_background_ = true, was_run_ = false;
  std::optional<Result> compared_, preview_, pinned_;
  Plan running_plan_;
  std::optional<KeptPrices> prices_before_;  // the plan's kept prices, before the next save changes them
  std::vector<FinishedYear> years_;
  QString error_, background_error_;
  std::optional<std::size_t> varied_;
  std::optional<std::vector<WhatIfControl>> searched_;  // for `compared_` and `varied_`
};

}  // namespace rackcast::ui
