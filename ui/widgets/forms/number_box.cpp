#include "ui/widgets/forms/number_box.hpp"

#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QWheelEvent>
#include <algorithm>
#include <cmath>

#include "ui/widgets/forms/field_error.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

using NumberKind = NumberFormat::Kind;

/// Rounds away the binary noise of a product, so that 0.07 times 100 is 7.
double without_noise(double value) { return QString::number(value, 'g', 15).toDouble(); }

bool has_words(const QString& text) {
  return std::ranges::any_of(text, [](QChar c) { return c.isLetter() || c.isSymbol() || c == '%'; });
}

/// A line edit that draws a unit after its digits. The unit is no part of the text, so it is never in the way.
class UnitEdit : public QLineEdit {
 public:
  explicit UnitEdit(std::function<QString()> unit) : unit_(std::move(unit)) {}

 protected:
  void paintEvent(QPaintEvent* event) override {
    QLineEdit::paintEvent(event);
    const QString unit = unit_();
    const int left = fontMetrics().horizontalAdvance(text()) + 3;
    if (text().isEmpty() || has_words(text()) || left + fontMetrics().horizontalAdvance(unit) > width()) return;
    QPainter painter(this);
    painter.setPen(colours().quiet);
    painter.drawText(rect().adjusted(left, 0, 0, 0), Qt::AlignVCenter, unit);
  }

 private:
  std::function<QString()> unit_;
};

}  // namespace

QString rounded_text(double value) {
  const double rounded = std::abs(value) >= 100 ? std::round(value) : QString::number(value, 'g', 3).toDouble();
  return QLocale().toString(rounded, 'f', QLocale::FloatingPointShortest);
}

void show_default_in_italics(QLineEdit& box) {
  QFont font = box.font();
  font.setItalic(box.text().isEmpty());
  box.setFont(font);
}

double typed_amount(const QString& text, const NumberFormat& format, const QLocale& locale) {
  if (format.kind == NumberKind::kPercentage) return typed_number(text, locale, "%");
  if (format.kind != NumberKind::kMoney || locale.zeroDigit() != "0")
    return typed_number(text, locale, format.unit, format.kind == NumberKind::kWhole ? "" : format.currency);
  // Nobody gives a budget or a node's price to three decimals, so "400.000" is never taken for 400.
  constexpr double kTypicalSum = 1e5;
  return read_money(text.toStdString(), {.unit = format.unit,
                                         .currency = format.currency,
                                         .mark = decimal_mark_in(locale),
                                         .typical = format.unit.empty() ? std::optional(kTypicalSum) : std::nullopt});
}

// An optional box stores "unset" as its minimum, which is one less than the least value that it takes.
NumberBox::NumberBox(std::optional<double> number, const NumberFormat& format, const QString& unset,
                     const PlanDocument& document)
    : format_(format), optional_(!unset.isEmpty()), document_(document) {
  const bool whole = format.kind == NumberKind::kWhole;
  format_.range = {shown(format.range.least), shown(format.range.most)};
  setLineEdit(new UnitEdit([this] { return unit_text(); }));
  setDecimals(whole ? 0 : 6);
  setRange(format_.range.least - (optional_ ? 1 : 0), format_.range.most);
  setSingleStep(whole || format_.range.most > 20 ? 1 : 0.05);
  setButtonSymbols(whole && !optional_ ? UpDownArrows : NoButtons);
  setFocusPolicy(Qt::StrongFocus);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  setMinimumWidth(format.kind == NumberKind::kMoney ? 104 : 56);
  setToolTip(rule());
  setValue(number ? shown(*number) : minimum());
  reported_ = value();
  take_value(value());
  show_default(unset);

  problem_delay_.setSingleShot(true);
  problem_delay_.setInterval(700);  // "1,5 Mi" is on its way to an amount, so it draws no message yet
  connect(&problem_delay_, &QTimer::timeout, this, [this] { show_problem(read(lineEdit()->text()).problem); });
  connect(lineEdit(), &QLineEdit::textChanged, this, [this] { take_text(); });
  connect(this, &QDoubleSpinBox::valueChanged, this, [this](double now) { take_value(now); });
  if (format.kind == NumberKind::kMoney)
    connect(&document, &PlanDocument::changed, this, [this] { lineEdit()->update(); });
}

double NumberBox::shown(double number) const {
  return format_.kind == NumberKind::kPercentage ? without_noise(100 * number) : number;
}

std::string NumberBox::currency() const {
  return format_.currency.empty() ? document_.plan().currency.value_or(kDefaultCurrency) : format_.currency;
}

QString NumberBox::unit_text() const {
  if (format_.kind == NumberKind::kPercentage) return "%";
  if (format_.kind != NumberKind::kMoney) return {};
  return ' ' + qt(currency()) + (format_.unit.empty() ? QString() : '/' + qt(format_.unit));
}

QString NumberBox::rule() const {
  const QString least = textFromValue(format_.range.least);
  const QString most = textFromValue(format_.range.most);
  if (format_.kind == NumberKind::kPercentage) return QObject::tr("Give a percentage from %1 to %2.").arg(least, most);
  if (format_.kind == NumberKind::kWhole) return QObject::tr("Give a whole number from %1 to %2.").arg(least, most);
  if (format_.kind == NumberKind::kMoney) return QObject::tr("Give an amount from %1 to %2.").arg(least, most);
  return QObject::tr("Give a number from %1 to %2.").arg(least, most);
}

void NumberBox::show_default(const QString& words) {
  constexpr int kWidestDemand = 110;
  lineEdit()->setPlaceholderText(words);
  setMinimumWidth(std::max(minimumWidth(), std::min(kWidestDemand, fontMetrics().horizontalAdvance(words) + 16)));
}

void NumberBox::show_default(double number) { show_default(rounded_text(shown(number)) + unit_text()); }

QString NumberBox::textFromValue(double value) const {
  return value < format_.range.least ? QString() : locale().toString(value, 'f', QLocale::FloatingPointShortest);
}

double NumberBox::valueFromText(const QString& text) const { return read(text).value.value_or(value()); }

QValidator::State NumberBox::validate(QString& text, int& /*position*/) const {
  // No key is ever refused, because the remaining ones would spell another number.
  return read(text).value ? QValidator::Acceptable : QValidator::Intermediate;
}

NumberBox::Reading NumberBox::read(const QString& text) const {
  if (text.trimmed().isEmpty()) return optional_ ? Reading{minimum()} : Reading{std::nullopt, rule()};
  if (text == textFromValue(value())) return {value()};
  try {
    NumberFormat format = format_;
    if (format.kind == NumberKind::kMoney) format.currency = currency();
    const double typed = typed_amount(text, format, locale());
    const bool fits = typed >= format_.range.least && typed <= format_.range.most &&
                      (format_.kind != NumberKind::kWhole || typed == std::floor(typed));
    return fits ? Reading{typed} : Reading{std::nullopt, rule()};
  } catch (const AmbiguousAmount& error) {
    return {std::nullopt, error.what()};
  } catch (const InputError& error) {
    const QString cause = error.what();
    return {std::nullopt, has_words(text) ? with_capital(cause) : rule()};
  }
}

void NumberBox::take_text() {
  const Reading reading = read(lineEdit()->text());
  take_value(reading.value.value_or(before_typing_.value_or(reported_)));
  problem_delay_.stop();
  reading.value || lineEdit()->text().isEmpty() ? show_problem({}) : problem_delay_.start();
}

void NumberBox::take_value(double value) {
  const bool is_unset = value < format_.range.least;
  if (optional_) setProperty(kIsSetProperty, !is_unset);
  show_default_in_italics(*lineEdit());
  if (std::exchange(reported_, value) == value || !report_) return;
  show_problem({});
  const double number = format_.kind == NumberKind::kPercentage ? without_noise(value / 100) : value;
  report_(is_unset ? std::nullopt : std::optional(number));
}

void NumberBox::finish_typing() {
  problem_delay_.stop();
  const QString typed = lineEdit()->text();
  const Reading reading = read(typed);
  before_typing_.reset();
  if (reading.value) return;
  setValue(reported_);
  take_value(reported_);
  if (!typed.isEmpty()) show_problem(QObject::tr("\"%1\" was not used. %2").arg(typed, reading.problem));
}

void NumberBox::show_problem(const QString& problem) {
  // A message about the plan as a whole may stand here too, and is not this box's to remove.
  if (problem.isEmpty() && (problem_.isEmpty() || accessibleDescription() != problem_)) return;
  show_field_error(this, problem_ = problem);
}

void NumberBox::wheelEvent(QWheelEvent* event) { event->ignore(); }  // scrolling the page must not change a value

void NumberBox::focusOutEvent(QFocusEvent* event) {
  finish_typing();
  QDoubleSpinBox::focusOutEvent(event);
}

void NumberBox::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    finish_typing();
  } else if (!before_typing_) {
    before_typing_ = reported_;
  }
  QDoubleSpinBox::keyPressEvent(event);
}

}  // namespace rackcast::ui
