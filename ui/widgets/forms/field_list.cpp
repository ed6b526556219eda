// The grids in which FieldForm edits a list of objects.
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <algorithm>

#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

constexpr std::size_t kGridColumns = 7;

bool is_among(const std::vector<const char*>& keys, const Field& field) {
  return std::ranges::find(keys, field.key) != keys.end();
}

/// Returns the keys of a list's items that can be edited in one widget, with flags last.
std::vector<const Field*> plain_fields(const Field& list) {
  std::vector<const Field*> fields;
  for (const Field& field : list.table->fields) {
    if (has_plain_editor(field)) fields.push_back(&field);
  }
  std::ranges::stable_partition(fields, [](const Field* field) { return field->type != FieldType::kFlag; });
  return fields;
}

/// Returns the button that shows or hides an item's other keys. It counts those that are set, so none goes unnoticed.
QWidget* more_button(OpenRows& open, const OpenRows::Row& row, std::ptrdiff_t keys_set) {
  auto* button = new QPushButton(keys_set > 0 ? QObject::tr("More (%1)").arg(keys_set) : QObject::tr("More"));
  button->setCheckable(true);
  button->setChecked(open.rows.contains(row));
  button->setFixedWidth(button->fontMetrics().horizontalAdvance(QObject::tr("More (%1)").arg(10)) + 8);
  button->setToolTip(QObject::tr("Show or hide this row's other settings. The number counts those that are set."));
  QObject::connect(button, &QPushButton::toggled, button, [&open, row](bool on) {
    on ? void(open.rows.insert(row)) : void(open.rows.erase(row));
    open.rebuild();
  });
  return button;
}

}  // namespace

QWidget* FieldForm::cell(const Field& field, std::size_t index, const ListLayout& layout,
                         const QString& flag_label) const {
  if (QWidget* own = layout.editor ? layout.editor(*this, field, index) : nullptr) return with_field_help(own, field);
  return table_->applies(field, scope_.innermost()) ? editor(field, flag_label)
                                                    : make_label(QObject::tr("none"), Tone::kQuiet);
}

QWidget* FieldForm::details_panel(const std::vector<const Field*>& fields, std::size_t index,
                                  const ListLayout& layout) const {
  auto* panel = new QFrame;
  panel->setObjectName("details");
  auto* grid = new QGridLayout(panel);
  grid->setVerticalSpacing(3);
  int place = 0;
  for (const Field* field : fields) {
    const QString caption = translated(field->caption());
    const int row = 2 * (place / layout.details_per_line);
    const int column = place++ % layout.details_per_line;
    QWidget* widget = cell(*field, index, layout, caption);
    widget->setAccessibleName(cell_name(caption, layout.item_name, index));
    if (field->type != FieldType::kFlag)
      grid->addWidget(make_label(caption, Tone::kQuiet), row, column, Qt::AlignBottom);
    grid->addWidget(widget, row + 1, column);
  }
  for (int column = 0; column < layout.details_per_line; ++column) grid->setColumnStretch(column, 1);
  return panel;
}

void FieldForm::add_grid(const Field& list, const ListLayout& layout, const PlanForm::RemoveRow& remove) {
  QStringList headings;
  for (const char* key : layout.columns) headings << translated(list.table->at(key).caption());
  const std::size_t items = list.count(scope_.innermost());
  std::vector<std::vector<QWidget*>> cells(items);
  PlanForm::GridExtras extras{layout.item_name};
  for (std::size_t index = 0; index < items; ++index) {
    const FieldForm item = child(list.key.c_str(), index);
    for (const char* key : layout.columns) cells[index].push_back(item.cell(item.field(key), index, layout, {}));
    if (layout.open == nullptr) continue;
    const void* object = item.scope_.innermost();
    const auto is_set = [&](const Field* field) {
      return field->values(object) != field->values(list.table->defaults.get());
    };
    std::vector<const Field*> others = plain_fields(list);
    std::erase_if(others, [&](const Field* field) {
      return is_among(layout.columns, *field) || (is_among(layout.only_if_set, *field) && !is_set(field)) ||
             !list.table->applies(*field, object);
    });
    const OpenRows::Row row{list.key, index};
    extras.buttons.push_back(more_button(*layout.open, row, std::ranges::count_if(others, is_set)));
    extras.panels.push_back(layout.open->rows.contains(row) ? item.details_panel(others, index, layout) : nullptr);
  }
  form_->grid(headings, cells, items > std::max<std::size_t>(layout.fewest, list.empty_list_error.empty() ? 0 : 1),
              remove, extras);
}

void FieldForm::add_list(const Field& list, const QString& add_label, const ListLayout& layout,
                         const std::function<void(const FieldScope&)>& fill) {
  const PlanForm::RemoveRow remove = [locate = locate_, &list, open = layout.open](Plan& plan, std::size_t index) {
    list.erase(locate(plan), index);
    if (open != nullptr) open->rows.clear();  // the rows below have moved up
  };
  if (layout.columns.empty()) {
    // Columns that do not fit continue in further grids below. Only the first grid has remove buttons.
    const std::vector<const Field*> fields = plain_fields(list);
    for (std::size_t first = 0; first < fields.size(); first += kGridColumns) {
      ListLayout part = layout;
      for (std::size_t column = first; column < std::min(first + kGridColumns, fields.size()); ++column)
        part.columns.push_back(fields[column]->key.c_str());
      add_grid(list, part, first == 0 ? remove : nullptr);
    }
  } else {
    add_grid(list, layout, remove);
  }
  if (add_label.isEmpty()) return;
  form_->add_button(add_label, [locate = locate_, &list, fill](Plan& plan) {
    fill(FieldScope().with(*list.table->type, list.append(locate(plan))));
  });
}

}  // namespace rackcast::ui
