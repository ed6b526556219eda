#include "ui/pages/decision/live_result.hpp"

#include <algorithm>

#include "simcore/json_text.hpp"
#include "simcore/planning/studies/uncertainty.hpp"
#include "simcore/reports/comparison_text.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

constexpr int kTypingPauseMs = 600;
constexpr int kControlPauseMs = 60;
constexpr int kIdlePauseMs = 1000;

}  // namespace

LiveResult::LiveResult(PlanDocument& document, QObject* parent) : QObject(parent), document_(document) {
  background_.set_low_priority();
  pause_.setSingleShot(true);
  idle_.setSingleShot(true);
  connect(&pause_, &QTimer::timeout, this, [this] {
    if (is_fresh()) runner_.cancel();  // an edit was undone
    const bool is_covered =
        is_fresh() || ((runner_.is_running() || ranges_runner_.is_running()) && running_plan_ == document_.plan());
    is_covered || !can_run() ? Q_EMIT state_changed() : run();
  });
  connect(&idle_, &QTimer::timeout, this, &LiveResult::start_background_work);
  for (CommandRunner* runner : {&runner_, &ranges_runner_}) {
    connect(runner, &CommandRunner::running_changed, this, &LiveResult::state_changed);
    connect(runner, &CommandRunner::failed, this, &LiveResult::fail);
    connect(runner, &CommandRunner::answered, this,
            [this](const std::string& json) { take_result(json, running_plan_); });
  }
  connect(&runner_, &CommandRunner::year_finished, this, [this](const std::string& json) {
    years_.push_back(from_json_text<FinishedYear>(json));
    Q_EMIT year_finished();
    Q_EMIT state_changed();
  });
  connect(&background_, &CommandRunner::progressed, this, &LiveResult::state_changed);
  connect(&background_, &CommandRunner::answered, this, &LiveResult::take_background_answer);
  connect(&background_, &CommandRunner::failed, this, [this](const QString& message) {
    background_error_ = message;
    Q_EMIT state_changed();
  });
  follow_document();
}

void LiveResult::follow_document() {
  connect(&document_, &PlanDocument::changed, this, &LiveResult::follow_edit);
  // Saving writes the current prices into the plan. The results already used those prices, so they stay fresh.
  connect(&document_, &PlanDocument::saved, this, [this] {
    std::vector plans{&running_plan_};
    for (std::optional<Result>* result : {&compared_, &preview_, &pinned_}) {
      if (*result) plans.push_back(&(*result)->plan);
    }
    for (Plan* plan : plans) {
      if (plan->prices == prices_before_) plan->prices = document_.plan().prices;
    }
    prices_before_ = document_.plan().prices;
    Q_EMIT state_changed();
  });
  connect(&document_, &PlanDocument::opened, this, [this] {
    was_run_ = false;
    compared_ = preview_ = pinned_ = std::nullopt;
    varied_.reset();
    years_.clear();
    error_.clear();
    cancel();
    Q_EMIT shown_changed();
  });
}

void LiveResult::follow_edit() {
  const Plan& plan = document_.plan();
  prices_before_ = plan.prices;
  if (follows_edits_ && was_run_) pause_.start(kTypingPauseMs);
  if (running_plan_ != plan) ranges_runner_.cancel();
  const bool had_preview = std::exchange(preview_, std::nullopt).has_value();
  if (is_fresh()) {
    error_.clear();
    idle_.start(kIdlePauseMs);
  } else {
    stop_background_work();
    auto repriced = compared_ && document_.problem().isEmpty()
                        ? preview(compared_->comparison, compared_->plan, plan, document_.base())
                        : std::nullopt;
    if (repriced) narrate(preview_.emplace(Result{plan, *std::move(repriced)}).comparison);
  }
  if (had_preview || preview_) Q_EMIT shown_changed();
  Q_EMIT state_changed();
}

bool LiveResult::can_run() const {
  const Plan& plan = document_.plan();
  return document_.problem().isEmpty() && !plan.candidates.empty() && missing_files(plan).empty();
}

void LiveResult::run() {
  pause_.stop();
  stop_background_work();
  ranges_runner_.cancel();
  was_run_ = true;
  error_.clear();
  running_plan_ = document_.plan();
  years_.clear();
  runner_.start({"compare", "-", "--json", "--user-cache"}, document_.text());
}

void LiveResult::hurry() {
  if (pause_.isActive()) pause_.start(kControlPauseMs);
}

void LiveResult::cancel() {
  pause_.stop();
  stop_background_work();
  runner_.cancel();
  ranges_runner_.cancel();
  Q_EMIT state_changed();
}

void LiveResult::calculate_ranges(int samples) {
  cancel();
  error_.clear();
  running_plan_ = document_.plan();
  ranges_runner_.start({"compare", "-", "--json", "--user-cache", "--draws=" + QString::number(samples)},
                       document_.text());
}

void LiveResult::set_follows_edits(bool on) {
  follows_edits_ = on;
  pause_.stop();
  if (on && was_run_) pause_.start(kTypingPauseMs);
}

void LiveResult::set_works_in_background(bool on) {
  works_in_background_ = on;
  on ? idle_.start(kIdlePauseMs) : stop_background_work();
  Q_EMIT state_changed();
}

void LiveResult::set_varied_candidate(std::optional<std::size_t> candidate) {
  if (std::exchange(varied_, candidate) == candidate) return;
  searched_.reset();
  stop_background_work();
  idle_.start(kIdlePauseMs);
}

void LiveResult::take_result(const std::string& json, const Plan& plan) {
  if (!compared_ || compared_->plan != plan) searched_.reset();
  compared_ = {plan, from_json_text<Comparison>(json)};
  preview_.reset();
  if (is_fresh()) {
    idle_.start(kIdlePauseMs);
  } else {
    follow_edit();
  }
  Q_EMIT compared();
  Q_EMIT shown_changed();
  Q_EMIT state_changed();
}

void LiveResult::fail(const QString& message) {
  error_ = message;
  Q_EMIT state_changed();
}

void LiveResult::start_background_work() {
  if (!works_in_background_ || !compared_ || !is_fresh() || is_coming() || background_.is_running()) return;
  const Comparison& result = compared_->comparison;
  QStringList arguments{searched_ ? "compare" : "whatif", "-", "--json", "--user-cache"};
  if (searched_) {
    if (result.uncertainty || result.verdict.action == Advice::kNone) return;
    arguments << "--draws=" + QString::number(kUsualDraws);
  } else if (varied_) {
    arguments << "--candidate=" + qt(result.candidates.at(*varied_).name);
  }
  background_.start(arguments, document_.text());
}

void LiveResult::take_background_answer(const std::string& json) {
  if (!compared_) return;
  if (searched_) {
    compared_->comparison.uncertainty = from_json_text<Comparison>(json).uncertainty;
    Q_EMIT compared();
  } else {
    searched_ = what_if_controls_in(json);
    start_background_work();
  }
  Q_EMIT shown_changed();
  Q_EMIT state_changed();
}

void LiveResult::stop_background_work() {
  idle_.stop();
  background_.cancel();
  background_error_.clear();
}

std::vector<WhatIfControl> LiveResult::controls() const {
  const Result* result = shown();
  if (result == nullptr) return {};
  std::vector<WhatIfControl> controls = what_if_controls(result->plan, result->comparison, varied_, document_.base());
  if (!searched_ || preview_) return controls;
  for (WhatIfControl& control : controls) {
    const auto found = std::ranges::find(*searched_, control.input, &WhatIfControl::input);
    if (found != searched_->end() && found->is_searched) control = *found;
  }
  return controls;
}

QString LiveResult::background_status() const {
  if (!background_error_.isEmpty()) return background_error_;
  if (!background_.is_running()) return {};
  return (searched_ ? tr("Calculating ranges… %1%") : tr("Finding where the verdict flips… %1%"))
      .arg(background_.percent());
}

void LiveResult::pin() {
  if (const Result* result = shown()) pinned_ = *result;
  Q_EMIT shown_changed();
}

void LiveResult::unpin() {
  pinned_.reset();
  Q_EMIT shown_changed();
}

}  // namespace rackcast::ui
