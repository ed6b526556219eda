#include "ui/pages/results/sweep_view.hpp"

#include <fmt/core.h>

#include <QObject>
#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

struct SweepColumn {
  const char* key;
  QString label;
  std::string (*write)(double) = nullptr;  ///< null for a cell that is shown as it is
};

std::vector<SweepColumn> main_sweep_columns(const QString& currency) {
  const auto whole = [](double number) { return grouped(number); };
  return {{"candidate", QObject::tr("Candidate")},
          {"rank", QObject::tr("Rank")},
          {"gpus", QObject::tr("GPUs"), whole},
          {"purchase_cost", QObject::tr("Purchases (%1)").arg(currency), whole},
          {"tco", QObject::tr("TCO (%1)").arg(currency), whole},
          {"rent_cost", QObject::tr("Renting (%1)").arg(currency), whole},
          {"utilization", QObject::tr("Utilisation"), [](double share) { return percent(share); }},
          {"worst_wait_p95_s", QObject::tr("Worst P95 wait"), [](double wait) { return in_words(Seconds(wait)); }},
          {"violations", QObject::tr("Limits exceeded, or error")}};
}

std::string swept_value_text(const Field& field, const std::string& value) {
  if (value == "null") return QObject::tr("none").toStdString();
  const auto number = to_number(value);
  if (number && field.is_percentage) return fmt::format("{:g}%", 100 * *number);
  return number && is_money(field) && *number >= 1000 ? grouped(*number) : value;
}

}  // namespace

TextTable readable_sweep(const SweepTable& sweep, const std::vector<const Field*>& swept, const std::string& currency) {
  const std::vector<SweepColumn> columns = main_sweep_columns(qt(currency));
  TextTable table{.title = QObject::tr("Sweep").toStdString(), .alignment = std::string(swept.size(), 'r')};
  for (const Field* field : swept) table.header.push_back(form_caption(*field).toStdString());
  for (const SweepColumn& column : columns) {
    table.header.push_back(column.label.toStdString());
    table.alignment += column.write != nullptr ? 'r' : 'l';
  }
  for (const std::vector<std::string>& row : sweep.rows) {
    const auto cell = [&](const char* key) {
      return row.at(static_cast<std::size_t>(std::ranges::find(sweep.columns, key) - sweep.columns.begin()));
    };
    std::vector<std::string>& shown = table.rows.emplace_back();
    for (const Field* field : swept) shown.push_back(swept_value_text(*field, row.at(shown.size())));
    for (const SweepColumn& column : columns) {
      const auto number = column.write != nullptr ? to_number(cell(column.key)) : std::nullopt;
      shown.push_back(number ? column.write(*number) : cell(column.key));
    }
    // The waits of an overloaded queue grow with the length of the trace, so they are no figure to plan with.
    if (cell("worst_overloaded") == "yes") shown[shown.size() - 2] = QObject::tr("overloaded").toStdString();
    shown.back() += cell("error");
  }
  return table;
}

}  // namespace rackcast::ui
