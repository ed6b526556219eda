#include "ui/pages/start/suggestion_card.hpp"

#include <QLabel>
#include <QProgressBar>
#include <QScrollArea>
#include <QVBoxLayout>
#include <utility>

#include "simcore/planning/comparison/starter.hpp"
#include "ui/widgets/forms/plan_form.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

QString advice_paragraphs(const std::vector<std::string>& advice) { return as_lines(advice).replace('\n', "\n\n"); }

}  // namespace

SuggestionCard::SuggestionCard(PlanDocument& document)
    : StepCard(tr("Options within these limits")),
      document_(document),
      button_(primary_button(tr("Suggest options"), [this] { search(); })),
      state_(make_scroll_area()) {
  QVBoxLayout* column = fresh_column();
  column->addWidget(state_, 1);
  column->addWidget(button_, 0, Qt::AlignRight);
  connect(&document, &PlanDocument::opened, this, [this] {
    runner_.cancel();
    suggested_.clear();
    pending_.reset();
    advice_.clear();
    error_.clear();
    show_state();
  });
  connect(&runner_, &CommandRunner::running_changed, this, &SuggestionCard::show_state);
  connect(&runner_, &CommandRunner::answered, this, &SuggestionCard::take_answer);
  connect(&runner_, &CommandRunner::failed, this, [this](const QString& message) {
    error_ = message;
    show_state();
  });
  show_state();
}

Plan SuggestionCard::plan_to_search() const {
  Plan plan = document_.plan();
  std::erase_if(plan.candidates, [this](const Candidate& own) { return std::ranges::count(suggested_, own) > 0; });
  return plan;
}

bool SuggestionCard::has_plan_changed() const {
  Plan plan = plan_to_search();
  plan.prices = asked_.prices;  // saving changes them
  return plan != asked_;
}

void SuggestionCard::search() {
  pending_.reset();
  advice_.clear();
  asked_ = plan_to_search();
  error_ = asked_.workload.is_empty() && asked_.services.empty()
               ? tr("The plan has no jobs or services yet. Give them on the Start page.")
               : for_window(document_.problem());
  if (!error_.isEmpty()) return show_state();
  runner_.start({"start", "--plan", "-", "--json", "--progress"}, QByteArray::fromStdString(to_json_text(asked_, {})));
}

void SuggestionCard::take_answer(const std::string& json) {
  if (has_plan_changed()) return search();
  try {
    pending_ = parse_first_plan(json, document_.base());
  } catch (const std::exception& fault) {
    error_ = tr("The suggestions could not be read: %1").arg(fault.what());
  }
  if (pending_ && pending_->feasible) return add_candidates();
  show_state();
}

void SuggestionCard::add_candidates() {
  const std::optional<FirstPlan> first = std::exchange(pending_, std::nullopt);
  if (!first) return;
  Plan plan = plan_to_search();
  // The answer has the plan's own candidates first.
  for (std::size_t index = asked_.candidates.size(); index < first->plan.candidates.size(); ++index) {
    add_candidate(plan, first->plan.candidates[index]);
    suggested_.push_back(plan.candidates.back());
  }
  if (plan.targets.empty()) plan.targets = first->plan.targets;
  for (std::size_t index = 0; index < std::min(plan.services.size(), first->plan.services.size()); ++index)
    plan.services[index].precision = first->plan.services[index].precision;
  const bool takes_classes =
      !first->class_notice.empty() && !plan.workload.job_class && plan.workload.class_rules.empty();
  if (takes_classes) {
    plan.workload.job_class = first->plan.workload.job_class;
    plan.workload.class_rules = first->plan.workload.class_rules;
  }
  document_.replace(std::move(plan));
  advice_ = first->advice;
  show_state();
  Q_EMIT candidates_added(takes_classes ? tr("%1 The Limits page gives the evidence.").arg(qt(first->class_notice))
                                        : qt(first->precision_notice));
}

void SuggestionCard::show_state() {
  QVBoxLayout* column = refill(state_);
  column->setContentsMargins({});
  state_->viewport()->setAutoFillBackground(false);
  state_->widget()->setAutoFillBackground(false);
  const auto add_text = [column](const QString& text, Tone tone, const char* name) {
    QLabel* label = make_label(text, tone);
    label->setObjectName(name);
    label->setMinimumWidth(1);  // a long path must not widen the card
    column->addWidget(label);
  };
  if (runner_.is_running()) {
    add_text(tr("Searching for designs within your limits…"), Tone::kPlain, "search_state");
    auto* bar = new QProgressBar;
    bar->setAccessibleName(tr("Progress of the search"));
    bar->setValue(0);
    connect(&runner_, &CommandRunner::progressed, bar, &QProgressBar::setValue);
    column->addWidget(bar);
    column->addWidget(button_row({{tr("Stop"), [this] { runner_.cancel(); }}}));
  } else if (!error_.isEmpty()) {
    add_text(with_capital(error_), Tone::kError, "suggestion_error");
  } else if (pending_) {
    column->addWidget(button_row({{tr("Compare the nearest designs"), [this] { add_candidates(); }}}));
    add_text(advice_paragraphs(pending_->advice), Tone::kWarning, "suggestion_advice");
  } else {
    add_text(tr("Rackcast searches for the cheapest designs that keep these limits in every year, and compares them "
                "with renting. The budget and the room may stay empty.\n\n"
                "A new search replaces the earlier suggestions. Candidates that you added or edited stay."),
             Tone::kQuiet, "search_state");
    if (!advice_.empty()) add_text(tr("About the last suggestions"), Tone::kHeading, "suggestion_heading");
    add_text(advice_paragraphs(advice_), Tone::kPlain, "suggestion_notes");
  }
  column->addStretch();
}

}  // namespace rackcast::ui
