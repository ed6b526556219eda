#include "ui/pages/plan/class_advice.hpp"

#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

#include "simcore/planning/results/right_sizing.hpp"
#include "simcore/planning/right_sizing/class_suggestions.hpp"
#include "simcore/reports/right_sizing/class_suggestion_text.hpp"
#include "ui/widgets/forms/plan_form.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

ClassAdvice::ClassAdvice(PlanDocument& document, QWidget* page) : QObject(page), document_(document) {
  typing_delay_.setSingleShot(true);
  typing_delay_.setInterval(400);
  connect(&typing_delay_, &QTimer::timeout, this, when_shown(page, [this] { ask(); }));
  const auto forget_if_stale = [this] {
    if (workload_ == document_.plan().workload) return;
    workload_ = document_.plan().workload;
    runner_.cancel();
    suggestions_.reset();
    failure_.clear();
    show_state();
    typing_delay_.start();
  };
  connect(&document, &PlanDocument::changed, this, forget_if_stale);
  connect(&runner_, &CommandRunner::answered, this, [this](const std::string& json) {
    suggestions_ = from_json_text<RightSizing>(json).class_suggestions;
    show_state();
  });
  connect(&runner_, &CommandRunner::failed, this, [this](const QString& message) {
    failure_ = message;
    show_state();
  });
}

void ClassAdvice::add_panel(QVBoxLayout* column) {
  panel_ = new QWidget;
  (new QVBoxLayout(panel_))->setContentsMargins({});
  column->addWidget(panel_);
  show_state();
}

void ClassAdvice::ask() {
  const Plan& plan = document_.plan();
  if (plan.workload.traces.empty()) return;
  // The candidates are left out, so that a half-edited one cannot block the suggestions.
  const Plan asked{.workload = plan.workload, .catalog = document_.catalog().entries, .existing = plan.existing};
  runner_.start({"rightsize", "-", "--json", "--no-replays"}, QByteArray::fromStdString(to_json_text(asked, {})));
}

void ClassAdvice::show_state() {
  if (panel_ == nullptr) return;
  if (content_ != nullptr) {
    content_->hide();
    content_->deleteLater();  // one of its buttons may have caused this call
  }
  const bool has_trace = !document_.plan().workload.traces.empty();
  panel_->setVisible(has_trace);
  if (!has_trace) return;
  content_ = new QWidget;
  auto* column = new QVBoxLayout(content_);
  column->setContentsMargins({});
  column->addWidget(make_label(tr("Suggested classes"), Tone::kHeading));
  if (!failure_.isEmpty()) {
    column->addWidget(make_label(failure_, Tone::kFault));
  } else if (!suggestions_) {
    column->addWidget(make_label(tr("Reading the jobs…"), Tone::kQuiet));
  } else if (suggestions_->empty()) {
    column->addWidget(make_label(tr("The jobs' measurements, names and shape suggest no other class."), Tone::kQuiet));
  } else {
    add_suggestions(column, *suggestions_);
  }
  panel_->layout()->addWidget(content_);
}

void ClassAdvice::add_suggestions(QVBoxLayout* column, const std::vector<ClassSuggestion>& suggestions) {
  constexpr std::size_t kMostShown = 30;
  const auto accept = [this](const std::vector<ClassSuggestion>& chosen) {
    return [this, chosen] { document_.restructure([&](Plan& plan) { accept_classes(plan.workload, chosen); }); };
  };
  for (std::size_t index = 0; index < std::min(kMostShown, suggestions.size()); ++index) {
    const ClassSuggestion& suggestion = suggestions[index];
    auto* row = new QHBoxLayout;
    row->addWidget(make_label(as_lines({describe_class_suggestion(suggestion)}), Tone::kCard), 1);
    QWidget* buttons = button_row({{tr("Accept"), accept({suggestion})}});
    buttons->findChild<QPushButton*>()->setAccessibleName(
        tr("Accept %1 for %2").arg(qt(suggestion.job_class), qt(suggested_jobs(suggestion))));
    row->addWidget(buttons);
    column->addLayout(row);
  }
  if (suggestions.size() > kMostShown) {
    column->addWidget(make_label(
        tr("These are the %1 largest of %2 suggestions.").arg(kMostShown).arg(suggestions.size()), Tone::kQuiet));
  }
  if (suggestions.size() > 1) column->addWidget(button_row({{tr("Accept all"), accept(suggestions)}}));
}

}  // namespace rackcast::ui
