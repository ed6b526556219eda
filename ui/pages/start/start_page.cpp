#include "ui/pages/start/start_page.hpp"

#include <QDir>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>

#include "hardware_db/support/files.hpp"
#include "ui/pages/start/step_card.hpp"
#include "ui/shell/output_dialog.hpp"
#include "ui/shell/settings.hpp"
#include "ui/widgets/forms/plan_form.hpp"
#include "ui/widgets/status_colours.hpp"
#include "ui/widgets/theme.hpp"
#include "workloads/readers/slurm/site_archive.hpp"

namespace rackcast::ui {
namespace {

/// A large button with a title, the question that it answers, and what the user needs for it.
class WayIn : public QPushButton {
 public:
  WayIn(const QString& title, QString outcome, const QString& needs)
      : QPushButton(title), outcome_(std::move(outcome)) {
    setAccessibleDescription(needs);
    setCursor(Qt::PointingHandCursor);
    setAttribute(Qt::WA_Hover);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setFixedHeight(7 * fontMetrics().height() + 2 * kMargin);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    const bool is_active = underMouse() || hasFocus();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(is_active ? link_colour() : colours().line, is_active ? 2 : 1));
    painter.setBrush(colours().card);
    painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 6, 6);
    QRect rest = rect().adjusted(kMargin, kMargin, -kMargin, -kMargin);
    const auto write = [&](const QString& words, const QFont& face, const QColor& colour, int flags) {
      QRect used;
      painter.setFont(face);
      painter.setPen(colour);
      painter.drawText(rest, flags | Qt::TextWordWrap, words, &used);
      rest.setTop(used.bottom() + 8);
    };
    write(text(), scaled_font(font(), 1.4, true), colours().text, Qt::AlignTop);
    write(accessibleDescription(), font(), colours().quiet, Qt::AlignTop);
    write(outcome_ + "  →", scaled_font(font(), 1, true), link_colour(), Qt::AlignBottom);
  }

 private:
  static constexpr int kMargin = 16;
  QString outcome_;
};

}  // namespace

StartPage::StartPage(const PlanDocument& document)
    : home_(make_scroll_area()), questions_(new Questionnaire(document)) {
  addWidget(home_);
  addWidget(questions_);
  const auto show_home = [this] { setCurrentWidget(home_); };
  connect(&document, &PlanDocument::opened, this, show_home);
  connect(questions_, &Questionnaire::abandoned, this, show_home);
  connect(questions_, &Questionnaire::answered, this, &StartPage::plan_made);
}

void StartPage::showEvent(QShowEvent* /*event*/) { build_home(); }

void StartPage::ask_questions(Questionnaire::Topic topic) {
  setCurrentWidget(questions_);
  questions_->ask(topic);
}

void StartPage::build_home() {
  constexpr int kWidest = 1180;
  auto* content = new QWidget;
  content->setMaximumWidth(kWidest);
  auto* centred = new QHBoxLayout;
  centred->addStretch();
  centred->addWidget(content, 1);
  centred->addStretch();
  QVBoxLayout* page = refill(home_);
  page->addStretch(1);
  page->addLayout(centred);
  page->addStretch(2);

  auto* column = new QVBoxLayout(content);
  column->setContentsMargins(24, 0, 24, 0);
  column->setSpacing(14);
  QLabel* title = make_label(tr("Which GPU cluster to buy, or whether to rent"));
  title->setFont(scaled_font(font(), 2, true));
  column->addWidget(title);
  column->addWidget(make_label(tr("Rackcast replays your work on each option, within your budget and your room, and "
                                  "says which costs least. Your data stays on this computer."),
                               Tone::kQuiet));
  add_recovery(column);
  add_ways_in(column);
  auto* cards = new QHBoxLayout;
  cards->setSpacing(14);
  column->addLayout(cards);
  for (const auto& [heading, fill] : {std::pair{tr("Recent plans"), &StartPage::add_recent_plans},
                                      {tr("Examples"), &StartPage::add_examples},
                                      {tr("Collect a Slurm site's data"), &StartPage::add_collect_script}}) {
    auto* card = new StepCard(heading);
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    cards->addWidget(card, 1);
    QVBoxLayout* inside = card->fresh_column();
    (this->*fill)(inside);
    inside->addStretch();
  }
}

void StartPage::add_recovery(QVBoxLayout* column) {
  for (const Recovery::Copy& copy : Recovery::left_behind()) {
    const auto discard = [this, copy] {
      Recovery::discard(copy);
      build_home();
    };
    auto* row = new QHBoxLayout;
    column->addLayout(row);
    row->addWidget(make_label(tr("Rackcast stopped with unsaved work on %1, at %2.")
                                  .arg(copy.path.isEmpty() ? tr("a new plan") : QFileInfo(copy.path).fileName(),
                                       QLocale().toString(copy.time, QLocale::ShortFormat)),
                              Tone::kWarning),
                   1);
    row->addWidget(
        button_row({{tr("Recover it"), [this, copy] { Q_EMIT copy_chosen(copy); }}, {tr("Discard it"), discard}}));
  }
}

void StartPage::add_ways_in(QVBoxLayout* column) {
  auto* ways = new QHBoxLayout;
  ways->setSpacing(14);
  column->addLayout(ways);
  const auto add = [&](const QString& title, const QString& outcome, const QString& needs,
                       const std::function<void()>& action) {
    auto* button = new WayIn(title, outcome, needs);
    connect(button, &QPushButton::clicked, this, action);
    ways->addWidget(button, 1);
  };
  add(tr("I run a cluster"), tr("What to buy, and when"),
      tr("Choose a site archive, a Slurm, PBS or LSF log, a CSV or a cloud bill. Or drop it on this window."),
      [this] { Q_EMIT traces_wanted(); });
  add(tr("I have no trace"), tr("Buy or rent"),
      tr("Say what kind of work you do, how many GPU-hours it takes and how fast it grows."),
      [this] { ask_questions(Questionnaire::Topic::kJobs); });
  add(tr("I want to serve a model"), tr("Own, rent or API"),
      tr("Name a language model, the number of its users and how fast it must answer."),
      [this] { ask_questions(Questionnaire::Topic::kService); });
}

void StartPage::add_recent_plans(QVBoxLayout* column) {
  QStringList recent = Settings().recent_plans();
  recent.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
  if (recent.isEmpty()) column->addWidget(make_label(tr("Plans that you save or open appear here."), Tone::kQuiet));
  for (const QString& path : recent) {
    QPushButton* link = text_link(QFileInfo(path).fileName(), [this, path] { Q_EMIT file_chosen(path); });
    link->setToolTip(plain_tip(QDir::toNativeSeparators(path)));
    column->addWidget(link);
  }
}

void StartPage::add_examples(QVBoxLayout* column) {
  for (const std::string& name : example_names()) {
    const QString title = qt(example_plan(Catalog::built_in(), name).name);
    QPushButton* link = text_link(title, [this, name] { Q_EMIT example_chosen(name); });
    link->setToolTip(title);
    column->addWidget(link);
  }
}

void StartPage::add_collect_script(QVBoxLayout* column) {
  column->addWidget(make_label(tr("Run one script on a login node. It writes a site archive with the jobs, the nodes "
                                  "and the scheduling rules, which is all that a plan needs."),
                               Tone::kQuiet));
  QLabel* error = make_label({}, Tone::kFault);
  error->setObjectName("start_error");
  column->addWidget(text_link(tr("Save the script…"), [this, error] {
    const QString path =
        choose_output_file(this, tr("Save the script, and then run it with bash on a login node"), kCollectScriptName);
    show_text(error, {});
    try {
      if (!path.isEmpty()) write_file(path.toStdString(), collect_script());
    } catch (const InputError& fault) {
      show_text(error, fault.what());
    }
  }));
  column->addWidget(error);
}

}  // namespace rackcast::ui
