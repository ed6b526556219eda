#include "ui/pages/start/start_page.hpp"

#include <QCommandLinkButton>
#include <QFileInfo>
#include <QLabel>
#include <QScrollArea>
#include <QScrollBar>
#include <QVBoxLayout>
#include <utility>

#include "hardware_db/support/files.hpp"
#include "ui/shell/output_dialog.hpp"
#include "ui/shell/settings.hpp"
#include "ui/widgets/forms/plan_form.hpp"
#include "workloads/readers/slurm/site_archive.hpp"

namespace rackcast::ui {
namespace {

QString without_shortcuts(QString text) { return text.replace("&", "&&"); }

QPushButton* link(const QString& text, const std::function<void()>& action) {
  auto* button = new QPushButton(without_shortcuts(text));
  button->setFlat(true);
  button->setCursor(Qt::PointingHandCursor);
  button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  button->setStyleSheet("text-align: left; padding: 4px 2px; text-decoration: underline;");
  QObject::connect(button, &QPushButton::clicked, button, action);
  return button;
}

}  // namespace

StartPage::StartPage(const PlanDocument& document) : document_(document) {
  std::tie(choices_, side_) = make_columns(this);
  const QLocale locale;
  const std::string country = QLocale::territoryToCode(locale.territory()).toStdString();
  const std::string currency = locale.currencySymbol(QLocale::CurrencyIsoCode).toStdString();
  if (document.base().countries.find(country) != nullptr) answers_.country = country;
  if (document.base().currencies.find(currency) != nullptr) answers_.currency = currency;
  connect(&document, &PlanDocument::opened, this, [this] {
    asking_ = false;
    runner_.cancel();
    error_.clear();
    pending_.reset();
    advice_.clear();
    set_recommendation({});
  });
  connect(&runner_, &CommandRunner::running_changed, this, &StartPage::build_side);
  connect(&runner_, &CommandRunner::answered, this, &StartPage::take_answer);
  connect(&runner_, &CommandRunner::failed, this, [this](const QString& message) {
    error_ = message;
    build_side();
  });
}

void StartPage::showEvent(QShowEvent* /*event*/) {
  build_choices();
  build_side();
}

void StartPage::ask_questions() {
  runner_.cancel();
  asking_ = true;
  error_.clear();
  pending_.reset();
  build_side();
  QWidget* first = side_->findChildren<QWidget*>("first_question").back();
  QTimer::singleShot(0, first, qOverload<>(&QWidget::setFocus));  // once it shows
}

void StartPage::suggest_candidates() {
  asking_ = false;
  search(document_.text());
}

void StartPage::search_from_answers() {
  Answers answers = answers_;
  answers.growth = growth_percent_ / 100.0;
  if (later_budget_) answers.budgets = {{later_budget_year_, *later_budget_}};
  try {
    search(QByteArray::fromStdString(to_json_text(plan_from_answers(answers, document_.base()), {})));
  } catch (const InputError& fault) {
    error_ = fault.what();
    pending_.reset();
    build_side();
  }
}

void StartPage::search(const QByteArray& plan) {
  error_.clear();
  pending_.reset();
  runner_.start({"start", "--plan", "-", "--json"}, plan);
}

void StartPage::take_answer(const std::string& json) {
  try {
    pending_ = parse_first_plan(json, document_.base());
  } catch (const std::exception& fault) {
    error_ = tr("The suggestions could not be read: %1").arg(fault.what());
  }
  if (pending_ && pending_->feasible) return accept_suggestions();
  build_side();
}

void StartPage::accept_suggestions() {
  const std::optional<FirstPlan> first = std::exchange(pending_, std::nullopt);
  if (!first) return;
  if (asking_) {
    Q_EMIT plan_made(first->plan);
  } else {
    Q_EMIT candidates_suggested(first->plan, qt(first->class_notice));
  }
  // The questions stay if the user chose to keep an unsaved plan.
  if (!asking_) advice_ = first->advice;
  build_side();
}

void StartPage::set_recommendation(const std::vector<std::string>& sentences) {
  recommendation_ = sentences;
  if (!asking_ && isVisible()) build_side();
}

void StartPage::save_collect_script() {
  const QString path =
      choose_output_file(this, tr("Save the script, and then run it with bash on a login node"), kCollectScriptName);
  if (path.isEmpty()) return;
  try {
    write_file(path.toStdString(), collect_script());
  } catch (const InputError& fault) {
    error_ = fault.what();
    build_side();
  }
}

void StartPage::build_choices() {
  QVBoxLayout* column = refill(choices_);
  column->addWidget(make_label(tr("Which GPU cluster to buy, or whether to rent"), Tone::kTitle));
  for (const Recovery::Copy& copy : Recovery::left_behind()) {
    column->addWidget(make_label(tr("Rackcast stopped with unsaved work on %1, at %2.")
                                     .arg(copy.path.isEmpty() ? tr("a new plan") : QFileInfo(copy.path).fileName(),
                                          QLocale().toString(copy.time, QLocale::ShortFormat)),
                                 Tone::kWarning));
    column->addWidget(
        button_row({{tr("Recover it"), [this, copy] { Q_EMIT copy_chosen(copy); }}, {tr("Discard it"), [this, copy] {
                                                                                       Recovery::discard(copy);
                                                                                       build_choices();
                                                                                     }}}));
  }
  const auto way = [&](const QString& title, const QString& explanation, const std::function<void()>& action) {
    auto* button = new QCommandLinkButton(title, explanation);
    button->setIcon({});
    button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    button->setFixedHeight(4 * fontMetrics().height() + 10);
    button->setCursor(Qt::PointingHandCursor);
    connect(button, &QPushButton::clicked, this, action);
    column->addWidget(button);
  };
  way(tr("I have accounting data"),
      tr("Choose a site archive, a Slurm, PBS or LSF log, a CSV or a FOCUS cloud bill. Or drop it here."),
      [this] { Q_EMIT traces_wanted(); });
  way(tr("I have no trace"), tr("Answer a few questions to get a first buy-or-rent recommendation."),
      [this] { ask_questions(); });
  column->addWidget(link(tr("Save a script that collects a Slurm site's data…"), [this] { save_collect_script(); }));

  QStringList recent = Settings().recent_plans();
  recent.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
  if (!recent.isEmpty()) column->addWidget(make_label(tr("Recent plans"), Tone::kHeading));
  for (const QString& path : recent) {
    QPushButton* button = link(QFileInfo(path).fileName(), [this, path] { Q_EMIT file_chosen(path); });
    button->setToolTip("<p>" + path.toHtmlEscaped() + "</p>");
    column->addWidget(button);
  }
  column->addWidget(make_label(tr("Examples"), Tone::kHeading));
  for (const std::string& name : example_names())
    column->addWidget(
        link(qt(example_plan(Catalog::built_in(), name).name), [this, name] { Q_EMIT example_chosen(name); }));
  column->addStretch();
}

void StartPage::build_side() {
  QVBoxLayout* column = refill(side_);
  build_search_state(column);
  if (asking_) {
    build_questions(column);
  } else if (!document_.plan().candidates.empty()) {
    const std::string& name = document_.plan().name;
    column->addWidget(
        make_label(tr("Current plan: %1").arg(name.empty() ? tr("an untitled plan") : qt(name)), Tone::kHeading));
    column->addWidget(make_label(recommendation_.empty() ? tr("Its recommendation will appear here.")
                                                         : as_lines(recommendation_).replace('\n', "\n\n"),
                                 Tone::kCard));
    column->addWidget(button_row({{tr("See its results"), [this] { Q_EMIT results_wanted(); }}}));
    add_list(column, tr("About the suggested candidates"), advice_);
  }
  column->addStretch();
  // The state of the search is at the top, and the button that starts it is at the bottom.
  if (runner_.is_running() || pending_ || !error_.isEmpty())
    QTimer::singleShot(0, side_, [this] { side_->verticalScrollBar()->setValue(0); });
}

void StartPage::build_search_state(QVBoxLayout* column) {
  QLabel* error = make_label(error_.left(1).toUpper() + error_.mid(1), Tone::kError);
  error->setObjectName("start_error");
  column->addWidget(error);
  if (runner_.is_running()) column->addWidget(make_label(tr("Searching for designs within your limits…"), Tone::kCard));
  if (!pending_) return;
  QLabel* advice = make_label(as_lines(pending_->advice).replace('\n', "\n\n"), Tone::kWarning);
  advice->setObjectName("start_advice");
  column->addWidget(advice);
  column->addWidget(button_row({{tr("Compare the nearest designs"), [this] { accept_suggestions(); }}}));
}

void StartPage::build_limits(PlanForm& form) {
  const QString none = tr("no limit");
  form.section(tr("Limits"));
  form.row(tr("Budget"), form.number(outside(answers_.budget), {0, 1e15}, none));
  form.row(tr("Later budget"), form.number(outside(later_budget_), {0, 1e15}, tr("none")));
  form.row(tr("Year of the later budget"), form.number(outside(later_budget_year_), {2, 30}));
  form.row(tr("Room power (kW)"), form.number(outside(answers_.max_kw), {0.1, 1e6}, none));
  form.row(tr("95% of jobs start within (h)"),
           form.number(outside(answers_.wait_hours), {0, 1e5}, QLocale().toString(kDefaultWaitTargetHours)));
  form.row(tr("Delivery time (months)"), form.number(outside(answers_.lead_months), {0, 36}, tr("none")));
}

void StartPage::build_questions(QVBoxLayout* column) {
  const Catalog& catalog = document_.base();
  PlanForm form(edits_, column);
  form.section(tr("A few questions"), tr("Rough estimates are enough. You can change everything afterwards."));
  QWidget* first = form.choice(outside(answers_.job_class), named_choices<JobClass>(JobClasses::built_in()));
  first->setObjectName("first_question");
  form.row(tr("Kind of work"), first);
  form.row(tr("GPU-hours per month"), form.number(outside(answers_.gpu_hours_per_month), {1, 1e7}));
  form.row(tr("Measured on GPU"), form.choice(outside(answers_.gpu), plain_choices(catalog.gpus.ids())));
  form.row(tr("Largest job (GPUs)"), form.number(outside(answers_.largest_job), {1, 4096}));
  form.row(tr("Memory per GPU (GB)"), form.number(outside(answers_.vram_gb), {1, 1000}, tr("typical for the work")));
  form.row(tr("Yearly growth (%)"), form.number(outside(growth_percent_), {-50, 200}));
  form.row(tr("Planning period (years)"), form.number(outside(answers_.years), {1, 30}));
  form.row(tr("Country"), form.choice(outside(answers_.country), named_choices(catalog.countries)));
  form.row(tr("Currency"), form.choice(outside(answers_.currency), plain_choices(catalog.currencies.ids())));
  form.add(form.flag(outside(answers_.data_stays), tr("Data must stay in this country")));
  build_limits(form);
  form.add(primary_button(tr("Buy or rent?"), [this] { search_from_answers(); }));
}

}  // namespace rackcast::ui
