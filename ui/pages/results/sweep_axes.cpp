#include "ui/pages/results/sweep_axes.hpp"

#include <fmt/format.h>

#include <QLocale>
#include <QRegularExpression>
#include <algorithm>
#include <array>

#include "ui/widgets/forms/number_box.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// The keys that a comparison does not read, and the lists that are too long to offer item by item.
constexpr auto kUnsweptKeys =
    std::to_array<std::string_view>({"format", "today", "grant", "tender", "search", "uncertainty", "minimums",
                                     "catalog", "prices", "accounts", "outages"});

bool is_swept(const Field& field) { return std::ranges::count(kUnsweptKeys, field.key) == 0; }

QString swept_item_label(const Field& list, const void* item, std::size_t index) {
  const auto name = std::ranges::find(list.table->fields, "name", &Field::key);
  const FieldValues names = name != list.table->fields.end() ? name->values(item) : FieldValues{};
  if (!names.empty() && !names.front().text.empty()) return qt(names.front().text);
  return translated(list.label) + ' ' + QString::number(index + 1);
}

// NOLINTNEXTLINE(misc-no-recursion): the field tables bound the depth
void add_sweep_parts(const StructTable& table, const void* object, SweepPart part, std::vector<SweepPart>& parts) {
  for (const Field& field : table.fields) {
    const bool holds_one = field.shape == FieldShape::kSingle || field.shape == FieldShape::kOptional;
    const bool has_values = field.is_numeric() || field.has_choices() || field.type == FieldType::kFlag;
    if (holds_one && has_values && is_swept(field) && table.applies(field, object)) part.fields.push_back(&field);
  }
  if (!part.fields.empty()) parts.push_back(part);
  const bool is_plan = part.path.empty();
  for (const Field& field : table.fields) {
    for (std::size_t index = 0; field.table && is_swept(field) && index < field.count(object); ++index) {
      const void* item = field.item(object, index);
      const std::string path = is_plan ? field.key : part.path + '.' + field.key;
      const bool is_item = field.shape == FieldShape::kList;
      const QString label = is_item ? swept_item_label(field, item, index) : translated(field.label);
      add_sweep_parts(*field.table, item,
                      {is_item ? item_path(path, index) : path, is_plan ? label : part.label + ": " + label}, parts);
    }
  }
}

std::string swept_number(const Field& field, const QString& typed, const std::string& currency) {
  NumberFormat format = number_format(field);
  format.currency = currency;
  return fmt::format("{:.15g}", typed_amount(typed, format, QLocale()) / (field.is_percentage ? 100 : 1));
}

}  // namespace

std::vector<SweepPart> sweep_parts(const Plan& plan) {
  std::vector<SweepPart> parts;
  add_sweep_parts(plan_fields(), &plan, {"", QObject::tr("Plan")}, parts);
  const auto add_all = [&](const std::string& path, const QString& label, const char* ending) {
    const auto first = std::ranges::find_if(parts, [&](const SweepPart& part) {
      return is_within(part.path, "candidates") && part.path.ends_with(ending);
    });
    if (first != parts.end()) parts.push_back({path, label, first->fields});
  };
  add_all("candidates[*]", QObject::tr("Every candidate"), "candidates[0]");
  add_all("candidates[*].nodes[*]", QObject::tr("Every node group of every candidate"), ".nodes[0]");
  return parts;
}

std::string sweep_values(const Field& field, const QString& typed, const std::string& currency) {
  // Semicolons separate the values if there are any, and always where the comma is the decimal mark.
  const QChar separator = typed.contains(';') || QLocale().decimalPoint() == "," ? ';' : ',';
  static const QRegularExpression grouped_digits(R"(\d,\d{3}(?!\d))");
  if (separator == ',' && typed.contains(grouped_digits))
    throw InputError(QObject::tr("a comma before three digits may group them or separate two values. Separate the "
                                 "values with semicolons.")
                         .toStdString());
  std::vector<std::string> values;
  for (const QString& item : typed.split(separator, Qt::SkipEmptyParts)) {
    if (item.trimmed() == QObject::tr("none") && field.shape == FieldShape::kOptional) {
      values.emplace_back("null");
    } else if (item.contains("..")) {
      const QString rest = item.section("..", 1);
      const QString step = rest.contains(':') ? rest.section(':', 1) : "1";
      values.push_back(fmt::format("{}..{}:{}", swept_number(field, item.section("..", 0, 0), currency),
                                   swept_number(field, rest.section(':', 0, 0), currency),
                                   swept_number(field, step, currency)));
    } else {
      values.push_back(swept_number(field, item, currency));
    }
  }
  return fmt::format("{}", fmt::join(values, ","));
}

}  // namespace rackcast::ui
