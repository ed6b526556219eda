#include "ui/widgets/forms/field_form.hpp"

#include <QCoreApplication>
#include <QLineEdit>
#include <QLocale>
#include <algorithm>
#include <cmath>

#include "ui/widgets/forms/field_error.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

// `./run translate` collects the texts under this context.
QString translated(const std::string& text) { return QCoreApplication::translate("PlanFields", text.c_str()); }

QWidget* with_field_help(QWidget* widget, const Field& field) {
  QString tip = "<p>" + translated(field.help).toHtmlEscaped() + "</p>";
  for (const FieldChoice& choice : field.fixed_choices) {
    if (!choice.help.empty())
      tip += "<p><b>" + translated(choice.label).toHtmlEscaped() + ":</b> " + translated(choice.help).toHtmlEscaped() +
             "</p>";
  }
  if (!widget->toolTip().isEmpty()) tip += "<p>" + widget->toolTip().toHtmlEscaped() + "</p>";
  widget->setToolTip(tip);
  return widget;
}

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

}  // namespace

Choices offered_choices(const FieldChoices& choices) {
  Choices offered;
  for (const FieldChoice& choice : choices) {
    if (!choice.label.empty()) offered.emplace_back(choice.id, translated(choice.label));
  }
  return offered;
}

FieldForm::FieldForm(PlanForm& form)
    : form_(&form),
      context_(std::make_shared<PlanContext>(PlanContext{.catalog = &form.catalog()})),
      scope_(FieldScope().with(*context_).with(form.shown_plan())),
      locate_([](Plan& plan) { return &plan; }) {}

FieldForm FieldForm::child(const char* key, std::size_t index) const {
  const Field& object = field(key);
  FieldForm inner = *this;
  inner.placed_.clear();
  inner.table_ = object.table.get();
  inner.scope_ = scope_.with(*object.table->type, object.item(scope_.innermost(), index));
  inner.locate_ = [outer = locate_, &object, index](Plan& plan) {
    void* owner = outer(plan);
    const bool was_removed = object.shape == FieldShape::kOptional && object.count(owner) == 0;
    return was_removed ? object.append(owner) : object.item(owner, index);
  };
  return inner;
}

Choices FieldForm::choices_of(const Field& field) const { return offered_choices(field.choices(scope_)); }

QString FieldForm::default_text(const Field& field) const {
  if (const auto own = defaults_.find(&field); own != defaults_.end()) return own->second;
  const QString text = field.describe_default ? qt(field.describe_default(scope_)) : QObject::tr("not set");
  bool is_number = false;
  const double number = text.toDouble(&is_number);
  return is_number ? local_number(number) : text;
}

QString FieldForm::unset_choice(const Field& field) const {
  const QString text = default_text(field);
  const Choices choices = choices_of(field);
  const auto named = std::ranges::find(choices, text.toStdString(), &Choices::value_type::first);
  return named != choices.end() ? QObject::tr("Default: %1").arg(named->second) : text.left(1).toUpper() + text.mid(1);
}

QWidget* FieldForm::editor(const Field& field, const QString& flag_label) const {
  const FieldValues values = field.values(scope_.innermost());
  const SetValues set = [locate = locate_, &field](Plan& plan, const FieldValues& typed) {
    field.set_values(locate(plan), typed);
  };
  QWidget* widget = nullptr;
  if (field.shape == FieldShape::kList || field.shape == FieldShape::kMap) {
    widget = list_editor(field, values, set);
  } else if (field.type == FieldType::kFlag) {
    widget = form_->check_box(!values.empty() && values.front().number != 0, flag_label,
                              [set](Plan& plan, bool on) { set(plan, {{.number = on ? 1.0 : 0.0}}); });
  } else if (field.is_numeric()) {
    widget = form_->number_box(
        values.empty() ? std::nullopt : std::optional(values.front().number), {field.range.least, field.range.most},
        field.type == FieldType::kInteger, field.shape == FieldShape::kOptional ? default_text(field) : QString(),
        [set](Plan& plan, std::optional<double> number) {
          set(plan, number ? FieldValues{{.number = *number}} : FieldValues{});
        },
        field.unit);
  } else {
    widget = text_editor(field, values, set);
  }
  return with_field_help(widget, field);
}

QWidget* FieldForm::text_editor(const Field& field, const FieldValues& values, const SetValues& set) const {
  const std::string text = values.empty() ? "" : values.front().text;
  const bool is_optional = field.shape == FieldShape::kOptional;
  const auto set_text = [set](Plan& plan, const std::string& typed) {
    set(plan, typed.empty() ? FieldValues{} : FieldValues{{.text = typed}});
  };
  if (!field.has_choices()) return form_->text_box(text, is_optional ? default_text(field) : QString(), set_text);
  Choices choices = choices_of(field);
  if (!text.empty() && std::ranges::count(choices, text, &Choices::value_type::first) == 0)
    choices.emplace_back(text, qt(text));
  return form_->choice_box(text, choices, is_optional ? unset_choice(field) : QString(), set_text);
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

void FieldForm::add_row(const Field& field) {
  placed_.insert(field.key);
  const QString caption = translated(field.caption());
  field.type == FieldType::kFlag ? form_->add(editor(field, caption)) : form_->row(caption, editor(field, {}));
}

void FieldForm::rows(Keys keys) {
  for (const char* key : keys) add_row(field(key));
}

void FieldForm::row(const char* key, QWidget* widget) {
  placed_.insert(key);
  form_->row(translated(field(key).caption()), with_field_help(widget, field(key)));
}

void FieldForm::skip(Keys keys) {
  for (const char* key : keys) placed_.insert(field(key).key);
}

void FieldForm::other_rows() {
  for (const Field& field : table_->fields) {
    if (has_plain_editor(field) && !placed_.contains(field.key) && table_->applies(field, scope_.innermost()))
      add_row(field);
  }
}

void FieldForm::optional_rows(const char* key, const QString& off, const QString& on) {
  const Field& object = field(key);
  const bool is_on = object.count(scope_.innermost()) > 0;
  const auto set = [locate = locate_, &object](Plan& plan, const std::string& choice) {
    choice.empty() ? object.erase(locate(plan), 0) : void(object.append(locate(plan)));
  };
  row(key, form_->choice_box(is_on ? "on" : "", {{"on", on}}, off, set, true));
  if (is_on) child(key).other_rows();
}

}  // namespace rackcast::ui
