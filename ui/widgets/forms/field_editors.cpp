// The widgets with which FieldForm edits one key.
#include <QLineEdit>
#include <QLocale>
#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "ui/widgets/forms/choice_boxes.hpp"
#include "ui/widgets/forms/field_error.hpp"
#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/forms/live_plan.hpp"
#include "ui/widgets/forms/number_box.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

QString local_number(double number) {
  return QLocale().toString(number, 'f', QLocale::FloatingPointShortest).remove(QLocale().groupSeparator());
}

/// Returns the separator between the items of a list. Numbers take a semicolon where the comma is the decimal mark.
QChar item_separator(const Field& field) { return field.is_numeric() && QLocale().decimalPoint() == "," ? ';' : ','; }

/// Writes a list as "a, b", and a map as "name=a, other=b".
QString list_as_text(const Field& field, const FieldValues& values) {
  QStringList items;
  for (const FieldValue& value : values) {
    const QString item = field.is_numeric() ? local_number(value.number) : qt(value.text);
    items << (field.shape == FieldShape::kMap ? qt(value.name) + '=' + item : item);
  }
  return items.join(item_separator(field) + QString(" "));
}

/// Reads what `list_as_text` writes. Returns nothing if an item should be a number in the field's range and is not.
std::optional<FieldValues> list_from_text(const Field& field, const QString& text) {
  FieldValues values;
  for (QString item : text.split(item_separator(field))) {
    if (item.trimmed().isEmpty()) continue;
    FieldValue& value = values.emplace_back();
    if (field.shape == FieldShape::kMap) {
      value.name = item.section('=', 0, 0).trimmed().toStdString();
      item = item.section('=', 1);
    }
    value.text = item.trimmed().toStdString();
    if (!field.is_numeric()) continue;
    try {
      value.number = typed_number(item, QLocale(), field.unit);
    } catch (const InputError&) {
      return std::nullopt;
    }
    const bool is_valid = value.number >= field.range.least && value.number <= field.range.most &&
                          (field.type != FieldType::kInteger || value.number == std::floor(value.number));
    if (!is_valid) return std::nullopt;
  }
  return values;
}

/// Returns the entry of a drop-down list that leaves its key unset, given the default as an id or in words.
QString default_entry(const QString& usual, const Choices& choices) {
  const auto named = std::ranges::find(choices, usual.toStdString(), &Choices::value_type::first);
  return named != choices.end() ? QObject::tr("Default: %1").arg(named->second) : with_capital(usual);
}

std::vector<std::string> texts_of(const FieldValues& values) {
  std::vector<std::string> texts(values.size());
  std::ranges::transform(values, texts.begin(), &FieldValue::text);
  return texts;
}

/// Fills a drop-down list with a key's choices in the plan as it stands. `usual` describes the default.
void show_choices(ChoiceBox& box, const FieldPlace& place, const QString& usual) {
  const Field& field = *place.field;
  Choices choices = offered_choices(field.choices(place.scope));
  const std::vector<std::string> values = texts_of(field.values(place.scope.innermost()));
  if (auto* several = dynamic_cast<MultiChoiceBox*>(&box)) return several->offer_several(choices, values);
  const std::string value = values.empty() ? "" : values.front();
  if (!value.empty() && std::ranges::count(choices, value, &Choices::value_type::first) == 0)
    choices.emplace_back(value, qt(value));
  // A text that is empty by default is left out of the file in the same way as an optional one.
  const bool may_be_unset =
      field.shape == FieldShape::kOptional || (!field.is_required && field.values(place.defaults).front().text.empty());
  box.offer(choices, may_be_unset ? default_entry(usual, choices) : QString(), value);
}

}  // namespace

NumberFormat number_format(const Field& field) {
  using Kind = NumberFormat::Kind;
  const Range range{field.range.least, field.range.most};
  if (field.is_percentage) return {range, Kind::kPercentage};
  if (is_money(field)) return {range, Kind::kMoney, std::string(split_once(field.unit, '/').second)};
  return {range, field.type == FieldType::kInteger ? Kind::kWhole : Kind::kPlain, field.unit};
}

QString FieldForm::default_text(const Field& field) const {
  if (const auto own = defaults_.find(&field); own != defaults_.end()) return own->second;
  return field.describe_default ? qt(field.describe_default(scope_)) : QObject::tr("not set");
}

QString FieldForm::unset_choice(const Field& field) const {
  return default_entry(default_text(field), choices_of(field));
}

QWidget* FieldForm::editor(const Field& field, const QString& flag_label) const {
  const FieldValues values = field.values(scope_.innermost());
  const SetValues set = [locate = locate_, &field](Plan& plan, const FieldValues& typed) {
    field.set_values(locate(plan), typed);
  };
  QWidget* widget = nullptr;
  if (field.has_choices() && field.shape != FieldShape::kMap) {
    widget = choice_editor(field, set);
  } else if (field.shape == FieldShape::kList || field.shape == FieldShape::kMap) {
    widget = list_editor(field, values, set);
  } else if (field.type == FieldType::kFlag) {
    widget = form_->check_box(!values.empty() && values.front().number != 0, flag_label,
                              [set](Plan& plan, bool on) { set(plan, {{.number = on ? 1.0 : 0.0}}); });
  } else if (field.is_numeric()) {
    widget = number_editor(field, values, set);
  } else {
    widget = text_editor(field, values, set);
  }
  return described(widget, field);
}

QWidget* FieldForm::number_editor(const Field& field, const FieldValues& values, const SetValues& set) const {
  const bool is_optional = field.shape == FieldShape::kOptional;
  auto* box = static_cast<NumberBox*>(
      form_->amount_box(values.empty() ? std::nullopt : std::optional(values.front().number), number_format(field),
                        is_optional ? QObject::tr("none") : QString(), [set](Plan& plan, std::optional<double> number) {
                          set(plan, number ? FieldValues{{.number = *number}} : FieldValues{});
                        }));
  if (!is_optional) return box;
  form_->follow(box, [box, at = path(field.key), words = default_text(field)](LivePlan& plan) {
    if (const auto usual = plan.resolved_default(at))
      return usual->text.empty() ? box->show_default(usual->number) : box->show_default(qt(usual->text));
    const auto number = to_number(words.toStdString());
    number ? box->show_default(*number) : box->show_default(words);
  });
  return box;
}

QWidget* FieldForm::choice_editor(const Field& field, const SetValues& set) const {
  const auto set_texts = [set](Plan& plan, const std::vector<std::string>& texts) {
    FieldValues values;
    for (const std::string& text : texts) {
      if (!text.empty()) values.push_back({.text = text});
    }
    set(plan, values);
  };
  const QString words = default_text(field);
  auto* box = static_cast<ChoiceBox*>(
      field.shape == FieldShape::kList
          ? form_->multi_choice_box({}, {}, with_capital(words), set_texts)
          : form_->choice_box({}, {}, {}, [set_texts](Plan& plan, const std::string& id) { set_texts(plan, {id}); }));
  form_->follow(box, [box, at = path(field.key), words](LivePlan& plan) {
    const auto usual = plan.resolved_default(at);
    if (const auto place = plan.find(at)) show_choices(*box, *place, usual ? qt(usual->text) : words);
  });
  return box;
}

QWidget* FieldForm::text_editor(const Field& field, const FieldValues& values, const SetValues& set) const {
  const bool is_optional = field.shape == FieldShape::kOptional;
  auto* box = static_cast<QLineEdit*>(
      form_->text_box(values.empty() ? "" : values.front().text, {}, [set](Plan& plan, const std::string& typed) {
        set(plan, typed.empty() ? FieldValues{} : FieldValues{{.text = typed}});
      }));
  if (!is_optional && (!field.describe_default || field.is_always_written)) return box;
  form_->follow(box, [box, at = path(field.key), words = default_text(field)](LivePlan& plan) {
    const auto usual = plan.resolved_default(at);
    box->setPlaceholderText(usual ? qt(usual->text) : words);
  });
  return box;
}

QWidget* FieldForm::list_editor(const Field& field, const FieldValues& values, const SetValues& set) const {
  // Until every item is valid, the plan keeps the last list that was.
  QWidget* box = form_->text_box(list_as_text(field, values).toStdString(),
                                 field.describe_default ? default_text(field) : QString(),
                                 [set, &field](Plan& plan, const std::string& text) {
                                   if (const auto typed = list_from_text(field, qt(text))) set(plan, *typed);
                                 });
  box->setToolTip(field.shape == FieldShape::kMap
                      ? QObject::tr("Write NAME=VALUE pairs, separated by \"%1\".").arg(item_separator(field))
                      : QObject::tr("Separate the items with \"%1\".").arg(item_separator(field)));
  if (!field.is_numeric()) return box;
  const QString rule =
      (field.type == FieldType::kInteger ? QObject::tr("Give whole numbers from %1 to %2, separated by \"%3\".")
                                         : QObject::tr("Give numbers from %1 to %2, separated by \"%3\"."))
          .arg(local_number(field.range.least), local_number(field.range.most), QString(item_separator(field)));
  box->setToolTip(rule);
  QObject::connect(qobject_cast<QLineEdit*>(box), &QLineEdit::textChanged, box,
                   [box, rule, &field](const QString& text) {
                     const bool wrong = !list_from_text(field, text);
                     if (wrong || box->accessibleDescription() == rule) show_field_error(box, wrong ? rule : QString());
                   });
  return box;
}

}  // namespace rackcast::ui
