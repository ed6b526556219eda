#include "ui/pages/start/questionnaire.hpp"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QTimer>
#include <algorithm>

#include "simcore/planning/studies/suggestions.hpp"
#include "ui/pages/start/step_card.hpp"
#include "ui/pages/tools/estimator_form.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// Returns the format of a number that may be typed with its unit, or with one that converts to it.
NumberFormat measured_in(const char* unit, const Range& range) { return {range, NumberFormat::Kind::kPlain, unit}; }

/// Makes the captions in a card as narrow as the longest of them, which leaves more room for the answers.
void narrow_captions(const QWidget& card) {
  QList<QLabel*> captions = card.findChildren<QLabel*>();
  captions.removeIf([](const QLabel* label) { return label->buddy() == nullptr; });
  int widest = 0;
  for (const QLabel* caption : captions)
    widest = std::max(widest, caption->fontMetrics().horizontalAdvance(caption->text()) + 4);
  for (QLabel* caption : captions) caption->setFixedWidth(std::min(widest, caption->maximumWidth()));
}

}  // namespace

Questionnaire::Questionnaire(const PlanDocument& document) : document_(document), area_(make_scroll_area()) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(area_);
  const QLocale locale;
  const std::string country = QLocale::territoryToCode(locale.territory()).toStdString();
  const std::string currency = locale.currencySymbol(QLocale::CurrencyIsoCode).toStdString();
  if (document.base().countries.find(country) != nullptr) answers_.country = country;
  if (document.base().currencies.find(currency) != nullptr) answers_.currency = currency;
  edits_.edit([this](Plan& shown) { shown.currency = answers_.currency; });  // the budgets show it
  service_.model = "llama-3-70b";
  connect(&edits_, &PlanDocument::restructured, this, &Questionnaire::build);
}

void Questionnaire::ask(Topic topic) {
  topic_ = topic;
  build();
  QTimer::singleShot(0, first_question_, qOverload<>(&QWidget::setFocus));  // once it shows
}

void Questionnaire::build() {
  const bool has_jobs = topic_ == Topic::kJobs;
  const QString question = has_jobs ? tr("Buy or rent?") : tr("Own, rent or API?");
  QVBoxLayout* column = refill(area_);
  column->setContentsMargins(20, 16, 20, 16);
  column->addWidget(make_label(has_jobs ? tr("Describe your work") : tr("Describe your service"), Tone::kTitle));
  column->addWidget(make_label(tr("Rough estimates are enough. You can change everything afterwards."), Tone::kQuiet));
  auto* cards = new QHBoxLayout;
  cards->setSpacing(12);
  column->addSpacing(4);
  column->addLayout(cards);
  column->addSpacing(4);
  const auto add_card = [&](const QString& title, void (Questionnaire::*fill)(QVBoxLayout*)) {
    auto* card = new StepCard(title);
    cards->addWidget(card, 1);
    QVBoxLayout* inside = card->fresh_column();
    (this->*fill)(inside);
    inside->addStretch();
    narrow_captions(*card);
  };
  add_card(has_jobs ? tr("1. The work") : tr("1. The service"),
           has_jobs ? &Questionnaire::add_work : &Questionnaire::add_service);
  add_card(tr("2. The site"), &Questionnaire::add_site);
  add_card(tr("3. The limits"), &Questionnaire::add_limits);

  error_ = make_label({}, Tone::kError);
  error_->setObjectName("start_error");
  column->addWidget(error_);
  auto* buttons = new QHBoxLayout;
  column->addLayout(buttons);
  buttons->addStretch(1);
  buttons->addWidget(button_row({{tr("Back"), [this] { Q_EMIT abandoned(); }}}));
  buttons->addWidget(primary_button(question, [this] { submit(); }));
  column->addStretch();
}

void Questionnaire::add_work(QVBoxLayout* column) {
  PlanForm form(edits_, column);
  const Choices classes = named_choices<JobClass>(JobClasses::built_in());
  form.row(tr("Kind of work"), first_question_ = form.choice(outside(answers_.job_class), classes));
  form.row(tr("Second kind of work"), form.choice(outside(answers_.other_class), classes, tr("none")));
  form.row(tr("GPU-hours per month"),
           form.amount(outside(answers_.gpu_hours_per_month), measured_in("hours", {1, 1e7})));
  form.row(tr("Measured on GPU"), form.choice(outside(answers_.gpu), plain_choices(document_.base().gpus.ids())));
  form.row(tr("Memory per GPU (GB)"),
           form.amount(outside(answers_.vram_gb), measured_in("GB", {1, 1000}), tr("typical")));
  form.row(tr("Largest job (GPUs)"),
           form.amount(outside(answers_.largest_job), {{1, 4096}, NumberFormat::Kind::kWhole, "GPUs"}));
  form.row(tr("Yearly growth"), form.amount(outside(answers_.growth), {{-0.5, 2}, NumberFormat::Kind::kPercentage}));
  form.advanced("work", [&] {
    form.row(tr("Share of the second kind"),
             form.amount(outside(answers_.other_share), {{0.01, 0.99}, NumberFormat::Kind::kPercentage}));
  });
}

void Questionnaire::add_service(QVBoxLayout* column) {
  PlanForm form(edits_, column);
  first_question_ = model_box(form, service_.model, {}, [this](Plan&, const std::string& id) { service_.model = id; });
  form.row(tr("Model"), first_question_);
  form.row(tr("Users at the peak"), form.number(outside(service_.users), {1, 1e7}));
  form.row(tr("Time between requests (s)"), form.amount(outside(service_.pause_s), measured_in("s", {0, 1e5})));
  form.row(tr("Input tokens per request"), form.number(outside(service_.input_tokens), {1, 1e7}));
  form.row(tr("Output tokens per request"), form.number(outside(service_.output_tokens), {1, 1e7}));
  Choices precisions = serving_precisions();
  precisions.emplace(precisions.begin(), kPublishedPrecision, tr("As published"));
  form.advanced("service", [&] { form.row(tr("Precision"), form.choice(outside(service_.precision), precisions)); });
}

void Questionnaire::add_site(QVBoxLayout* column) {
  const Catalog& catalog = document_.base();
  PlanForm form(edits_, column);
  auto* country = qobject_cast<QComboBox*>(form.choice(outside(answers_.country), named_choices(catalog.countries)));
  auto* currency = qobject_cast<QComboBox*>(form.choice_box(answers_.currency, plain_choices(catalog.currencies.ids()),
                                                            {}, [this](Plan& shown, const std::string& code) {
                                                              shown.currency = answers_.currency = code;
                                                              update();
                                                            }));
  form.row(tr("Country"), country);
  form.row(tr("Currency"), currency);
  connect(country, &QComboBox::currentIndexChanged, currency, [country, currency] {
    const QLocale::Territory territory = QLocale::codeToTerritory(country->currentData().toString());
    const QLocale there(QLocale::AnyLanguage, territory);
    const int row = currency->findData(there.currencySymbol(QLocale::CurrencyIsoCode));
    if (there.territory() == territory && row >= 0) currency->setCurrentIndex(row);
  });
  form.row(tr("Planning period (years)"), form.amount(outside(answers_.years), measured_in("years", {1, 30})));
  form.add(form.flag(outside(answers_.data_stays), tr("Data must stay in this country")));
  form.add(form.flag(outside(answers_.own_room), tr("We have a room for the servers")));
  if (topic_ == Topic::kService) form.add(form.flag(outside(service_.self_hosted), tr("We may not use an API")));
  form.advanced("site", [&] {
    form.row(tr("Delivery time (months)"),
             form.amount(outside(answers_.lead_months), measured_in("months", {0, 36}), tr("none")));
  });
}

void Questionnaire::add_limits(QVBoxLayout* column) {
  const QString none = tr("no limit");
  const NumberFormat money{{0, 1e15}, NumberFormat::Kind::kMoney};
  PlanForm form(edits_, column);
  form.row(tr("Budget"), form.amount(outside(answers_.budget), money, none));
  form.row(tr("Room power (kW)"), form.amount(outside(answers_.max_kw), measured_in("kW", {0.1, 1e6}), none));
  if (topic_ == Topic::kJobs) {
    form.row(tr("Jobs start within (h)"), form.amount(outside(answers_.wait_hours), measured_in("hours", {0, 1e5}),
                                                      QLocale().toString(kDefaultWaitTargetHours)));
    form.row(tr("Share of the jobs (%)"), form.amount(outside(answers_.target_percentile), measured_in("%", {1, 100})));
  } else {
    form.row(tr("Time to first token (ms)"), form.amount(outside(service_.max_ttft_ms), measured_in("ms", {1, 1e6})));
    form.row(tr("Time per output token (ms)"), form.amount(outside(service_.max_tpot_ms), measured_in("ms", {1, 1e5})));
  }
  form.advanced("limits", [&] {
    form.row(tr("Later budget"), form.amount(outside(later_budget_), money, tr("none")));
    form.row(tr("Year of the later budget"), form.number(outside(later_budget_year_), {2, 30}));
  });
}

void Questionnaire::submit() {
  Answers answers = answers_;
  if (later_budget_) answers.budgets = {{later_budget_year_, *later_budget_}};
  if (!answers.wait_hours && answers.target_percentile != WaitTarget{}.percentile)
    answers.wait_hours = kDefaultWaitTargetHours;
  if (topic_ == Topic::kService) {
    answers.service = service_;
    answers.has_jobs = false;
    answers.wait_hours.reset();
  }
  try {
    const Plan plan = plan_from_answers(answers, document_.base());
    show_text(error_, {});
    Q_EMIT answered(plan);
  } catch (const InputError& fault) {
    const QString cause = for_window(fault.what());
    show_text(error_, with_capital(cause));
  }
}

}  // namespace rackcast::ui
