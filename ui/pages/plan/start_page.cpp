#include "ui/pages/plan/start_page.hpp"

#include <QCommandLinkButton>
#include <QFileInfo>
#include <QLabel>
#include <QScrollArea>
#include <QVBoxLayout>

#include "ui/shell/settings.hpp"
#include "ui/widgets/plan_form.hpp"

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
    set_recommendation({});
  });
}

void StartPage::showEvent(QShowEvent* /*event*/) {
  build_choices();
  build_side();
}

void StartPage::ask_questions() {
  asking_ = true;
  build_side();
  QWidget* first = side_->findChildren<QWidget*>("first_question").back();
  QTimer::singleShot(0, first, qOverload<>(&QWidget::setFocus));  // once it shows
}

void StartPage::set_recommendation(const std::vector<std::string>& sentences) {
  recommendation_ = sentences;
  if (!asking_ && isVisible()) build_side();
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
      tr("Choose a log from Slurm, PBS or LSF, or a CSV. Or drop it anywhere on this window."),
      [this] { Q_EMIT traces_wanted(); });
  way(tr("I have no trace"), tr("Answer a few questions to get a first buy-or-rent recommendation."),
      [this] { ask_questions(); });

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
  }
  column->addStretch();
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
  form.row(tr("Service life (years)"), form.number(outside(answers_.years), {1, 30}));
  form.row(tr("Country"), form.choice(outside(answers_.country), named_choices(catalog.countries)));
  form.row(tr("Currency"), form.choice(outside(answers_.currency), plain_choices(catalog.currencies.ids())));
  form.add(form.flag(outside(answers_.data_stays), tr("Data must stay in this country")));
  QLabel* error = make_label({}, Tone::kError);
  error->setObjectName("start_error");
  form.add(primary_button(tr("Buy or rent?"), [this, error] {
    try {
      answers_.growth = growth_percent_ / 100.0;
      Q_EMIT plan_made(first_plan(answers_, document_.base()));
    } catch (const InputError& fault) {
      const QString text = fault.what();
      show_text(error, text.left(1).toUpper() + text.mid(1));
    }
  }));
  form.add(error);
}

}  // namespace rackcast::ui
