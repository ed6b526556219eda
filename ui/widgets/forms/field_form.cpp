#include "ui/widgets/forms/field_form.hpp"

#include <QCoreApplication>
#include <algorithm>

#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

// `./run translate` collects the texts under this context.
QString translated(const std::string& text) { return QCoreApplication::translate("PlanFields", text.c_str()); }

QWidget* with_field_help(QWidget* widget, const Field& field) {
  QString tip = plain_tip(for_window(translated(field.help)));
  for (const FieldChoice& choice : field.fixed_choices) {
    if (!choice.help.empty())
      tip += "<p><b>" + translated(choice.label).toHtmlEscaped() + ":</b> " +
             for_window(translated(choice.help)).toHtmlEscaped() + "</p>";
  }
  if (!widget->toolTip().isEmpty()) tip += plain_tip(widget->toolTip());
  widget->setToolTip(tip);
  return widget;
}

QString form_caption(const Field& field) {
  return translated(field.is_percentage || is_money(field) ? field.label : field.caption());
}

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
  inner.path_ = object.shape == FieldShape::kList ? item_path(path(key), index) : path(key);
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

QWidget* FieldForm::described(QWidget* widget, const Field& field) const {
  return with_path(with_field_help(widget, field), path(field.key));
}

void FieldForm::add_row(const Field& field) {
  placed_.insert(field.key);
  const QString caption = form_caption(field);
  field.type == FieldType::kFlag ? form_->add(editor(field, caption)) : form_->row(caption, editor(field, {}));
}

void FieldForm::rows(Keys keys) {
  for (const char* key : keys) add_row(field(key));
}

void FieldForm::row(const char* key, QWidget* widget) {
  placed_.insert(key);
  form_->row(form_caption(field(key)), described(widget, field(key)));
}

void FieldForm::skip(Keys keys) {
  for (const char* key : keys) placed_.insert(field(key).key);
}

std::vector<const Field*> FieldForm::unplaced_fields() const {
  std::vector<const Field*> fields;
  for (const Field& field : table_->fields) {
    if (has_plain_editor(field) && !placed_.contains(field.key) && table_->applies(field, scope_.innermost()))
      fields.push_back(&field);
  }
  std::ranges::stable_partition(fields, [](const Field* field) { return field->type != FieldType::kFlag; });
  return fields;
}

void FieldForm::basic_rows() {
  for (const Field* field : unplaced_fields()) {
    if (!field->is_advanced) add_row(*field);
  }
}

void FieldForm::other_rows() {
  if (!form_->is_in_fold()) basic_rows();
  const std::vector<const Field*> rest = unplaced_fields();
  const auto add_rest = [&] {
    for (const Field* field : rest) add_row(*field);
  };
  form_->is_in_fold() || rest.empty() ? add_rest() : form_->advanced(qt(path_), add_rest);
}

QWidget* FieldForm::presence_box(const Field& object, const QString& off, const QString& on) const {
  const auto set = [locate = locate_, &object](Plan& plan, const std::string& choice) {
    choice.empty() ? object.erase(locate(plan), 0) : void(object.append(locate(plan)));
  };
  return form_->choice_box(object.count(scope_.innermost()) > 0 ? "on" : "", {{"on", on}}, off, set, true);
}

void FieldForm::optional_rows(const char* key, const QString& off, const QString& on) {
  row(key, presence_box(field(key), off, on));
  if (field(key).count(scope_.innermost()) > 0) child(key).other_rows();
}

}  // namespace rackcast::ui
