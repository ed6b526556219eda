#include "ui/widgets/numbers.hpp"

#include <QLocale>
#include <QRegularExpression>

#include "simcore/reports/findings/form_terms.hpp"
#include "ui/widgets/item_names.hpp"

namespace rackcast::ui {
namespace {

QStringList& protected_names() {
  static QStringList names;
  return names;
}

}  // namespace

void protect_names(QStringList names) {
  names.removeAll({});
  protected_names() = std::move(names);
}

QString localized(const QString& text) {
  const QLocale locale;
  if (locale.decimalPoint() == "." && locale.groupSeparator() == ",") return text;
  static const QRegularExpression number_or_quote(
      R"("[^"]*"|(?<![\w./@:])(?<!\w-)(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.\d+)(?![\w/]|[.,-]\w))");
  QString masked = text;
  for (const QString& name : protected_names()) {
    if (name != text) masked.replace(name + ':', QString(name.size(), '_') + ':');
  }
  QString result;
  qsizetype done = 0;
  for (const QRegularExpressionMatch& match : number_or_quote.globalMatch(masked)) {
    if (match.captured(1).isEmpty()) continue;
    result += text.mid(done, match.capturedStart() - done);
    for (const QChar character : match.captured(1))
      result += character == ',' ? locale.groupSeparator() : character == '.' ? locale.decimalPoint() : character;
    done = match.capturedEnd();
  }
  return result + text.mid(done);
}

ItemNames& item_names() {
  static ItemNames names;
  return names;
}

QString for_window(const QString& text) {
  return localized(QString::fromStdString(in_form_terms(text.toStdString(), item_names())));
}

DecimalMark decimal_mark_in(const QLocale& locale) {
  return locale.decimalPoint() == "," ? DecimalMark::kComma : DecimalMark::kPoint;
}

double typed_number(const QString& text, const QLocale& locale, const std::string& unit, const std::string& currency) {
  if (locale.zeroDigit() != "0") {
    bool is_number = false;
    if (const double value = locale.toDouble(text.trimmed(), &is_number); is_number) return value;
  }
  const AmountContext context{.unit = unit, .currency = currency, .mark = decimal_mark_in(locale)};
  const bool may_be_money = unit.empty() && !currency.empty();
  return may_be_money ? read_money(text.toStdString(), context) : read_amount(text.toStdString(), context).value;
}

std::optional<double> leading_number(const QString& cell) {
  static const QRegularExpression start(R"(^(?:[A-Z]{3} )?([-+]?\d[\d,]*(?:\.\d+)?)(?:$|%| (min|h|days?)$| ))");
  const QRegularExpressionMatch match = start.match(cell);
  if (!match.hasMatch()) return std::nullopt;
  const QString unit = match.captured(2);
  return match.captured(1).remove(',').toDouble() * (unit.isEmpty()  ? 1
                                                     : unit == "min" ? 60
                                                     : unit == "h"   ? 3600
                                                                     : 86400);
}

}  // namespace rackcast::ui
