#include "ui/pages/tools/explanation_view.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QStyledItemDelegate>

#include "simcore/planning/plan/price_import/own_figure.hpp"
#include "ui/widgets/forms/plan_form.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/status_colours.hpp"
#include "ui/widgets/theme.hpp"
#include "ui/widgets/wrapped_table_view.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::ui {
namespace {

constexpr int kReplaceColumn = 2;

/// Draws a column's cells as links.
class LinkCells : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

 protected:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
    QStyledItemDelegate::initStyleOption(option, index);
    option->palette.setColor(QPalette::Text, link_colour());
    option->font.setUnderline(true);
    option->features &= ~QStyleOptionViewItem::WrapText;
  }
};

QString replace_label(const std::string& key) {
  if (key.empty()) return {};
  const std::optional<FigureTerms> terms = terms_of_figure(key);
  if (!terms) return QObject::tr("Go to the setting");
  return terms->is_money ? QObject::tr("Replace with my quote") : QObject::tr("Replace with my figure");
}

}  // namespace

ExplanationView::ExplanationView(PlanDocument& document)
    : document_(document),
      heading_(make_label({}, Tone::kHeading)),
      question_(make_label({})),
      unit_(make_label({}, Tone::kQuiet)),
      error_(make_label({}, Tone::kFault)),
      amount_(new QLineEdit),
      source_(new QLineEdit),
      editor_(build_editor()),
      inputs_(make_scroll_area()) {
  auto* title = new QHBoxLayout;
  title->addWidget(heading_, 1);
  title->addWidget(button_row({{tr("Close"), [this] { dismiss(); }}}));
  auto* top = new QVBoxLayout;
  top->setContentsMargins(14, 6, 14, 0);
  top->addLayout(title);
  top->addWidget(editor_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(top);
  layout->addWidget(inputs_, 1);
  editor_->hide();
  connect(&document, &PlanDocument::changed, this, when_shown(this, [this] { show_inputs(); }));
  connect(&document, &PlanDocument::opened, this, [this] {
    comparison_ = {};
    if (!isHidden()) dismiss();
  });
}

QWidget* ExplanationView::build_editor() {
  amount_->setAccessibleName(tr("Your figure"));
  amount_->setFixedWidth(130);
  source_->setAccessibleName(tr("Source of your figure"));
  source_->setPlaceholderText(tr("Source, such as a quote's number"));
  source_->setMaximumWidth(260);
  error_->setObjectName("own_figure_error");
  unit_->setWordWrap(false);
  auto* editor = new QWidget;
  QWidget* buttons =
      button_row({{tr("Use my figure"), [this] { use_typed_figure(); }}, {tr("Cancel"), [editor] { editor->hide(); }}});
  buttons->findChild<QPushButton*>()->setObjectName("primary");
  for (const QLineEdit* box : {amount_, source_})
    connect(box, &QLineEdit::returnPressed, this, &ExplanationView::use_typed_figure);
  auto* row = new QHBoxLayout;
  row->setSpacing(8);
  row->addWidget(amount_);
  row->addWidget(unit_);
  row->addWidget(source_, 2);
  row->addWidget(buttons, 1);
  auto* column = new QVBoxLayout(editor);
  column->setContentsMargins(0, 4, 0, 4);
  column->setSpacing(4);
  column->addWidget(question_);
  column->addLayout(row);
  column->addWidget(error_);
  return editor;
}

void ExplanationView::dismiss() {
  editor_->hide();
  hide();
  Q_EMIT closed();
}

void ExplanationView::show_figure(const Comparison& with_baseline_first, std::size_t candidate,
                                  const std::string& figure, const QString& label) {
  if (candidate >= with_baseline_first.candidates.size()) return;
  if (candidate != candidate_ || figure != figure_) editor_->hide();
  comparison_ = with_baseline_first;
  candidate_ = candidate;
  figure_ = figure;
  label_ = label;
  show_inputs();
  show();
}

void ExplanationView::update_comparison(const Comparison& with_baseline_first) {
  if (isHidden() || candidate_ >= comparison_.candidates.size()) return;
  const std::vector<CandidateResult>& all = with_baseline_first.candidates;
  const auto same = std::ranges::find(all, comparison_.candidates[candidate_].name, &CandidateResult::name);
  if (same == all.end()) return dismiss();
  candidate_ = static_cast<std::size_t>(same - all.begin());
  comparison_ = with_baseline_first;
  show_inputs();
}

void ExplanationView::show_inputs() {
  if (candidate_ >= comparison_.candidates.size()) return;
  explanation_ = explain_with_plan(comparison_, candidate_, figure_, document_.plan(), document_.catalog());
  // Renting and paying per token do not depend on a candidate.
  show_text(heading_, figure_ == "renting" || figure_ == "api"
                          ? tr("Where it comes from: %1").arg(label_)
                          : tr("Where it comes from: %1, for %2").arg(label_, qt(explanation_.inputs.title)));
  TextTable table = with_dated_sources(explanation_.inputs);
  table.header.insert(table.header.begin() + kReplaceColumn, "");
  for (std::size_t row = 0; row < table.rows.size(); ++row)
    table.rows[row].insert(table.rows[row].begin() + kReplaceColumn,
                           replace_label(explanation_.keys[row]).toStdString());

  QVBoxLayout* column = refill(inputs_);
  QLabel* method = make_label(for_window(qt(explanation_.method + ' ' + explanation_.kinds)), Tone::kQuiet);
  column->setContentsMargins(14, 4, 14, 10);
  method->setObjectName("explanation");
  column->addWidget(method);
  auto* view = new WrappedTableView(table);
  view->setObjectName("explanation_inputs");
  view->setItemDelegateForColumn(kReplaceColumn, new LinkCells(view));
  connect(view, &TextTableView::cell_chosen, this, [this](std::size_t row, std::size_t cell) {
    if (cell == kReplaceColumn || terms_of_figure(explanation_.keys.at(row))) choose_input(row);
  });
  column->addWidget(view);
  column->addStretch();
}

void ExplanationView::choose_input(std::size_t row) {
  const std::string key = explanation_.keys.at(row);
  const std::optional<FigureTerms> terms = terms_of_figure(key);
  if (!terms) {
    if (!key.empty()) Q_EMIT field_wanted(key);
    return;
  }
  edited_key_ = key;
  const QString input = terms->topic.empty() ? qt(explanation_.inputs.rows.at(row).front()) : qt(terms->name);
  const QString now = for_window(qt(explanation_.inputs.rows.at(row).at(1)));
  show_text(question_,
            (terms->is_money ? tr("%1: %2. Your price, without tax:") : tr("%1: %2. Your figure:")).arg(input, now));
  const std::string currency = document_.plan().currency.value_or(kDefaultCurrency);
  show_text(unit_, qt((terms->is_money ? currency : terms->is_share ? "%" : "") + ' ' + terms->unit).trimmed());
  show_text(error_, {});
  source_->setVisible(terms->keeps_source);
  amount_->clear();
  editor_->show();
  amount_->setFocus();
}

void ExplanationView::use_typed_figure() {
  TypedFigure figure{edited_key_, amount_->text().toStdString(), explanation_.inputs.title, decimal_mark_in(locale())};
  figure.provenance.as_of = today();
  if (const QString source = source_->text().trimmed(); !source.isEmpty())
    figure.provenance.source = source.toStdString();
  try {
    Plan changed = document_.plan();
    use_own_figure(changed, figure, document_.base());
    editor_->hide();
    document_.restructure([&](Plan& plan) { plan = std::move(changed); });
  } catch (const InputError& error) {
    const QString problem = for_window(error.what());
    show_text(error_, with_capital(problem));
  }
}

}  // namespace rackcast::ui
