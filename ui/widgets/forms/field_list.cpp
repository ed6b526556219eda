// The grids in which FieldForm edits a list of objects.
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <algorithm>

#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/forms/live_plan.hpp"
#include "ui/widgets/forms/reveal_field.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

constexpr std::size_t kGridColumns = 7;
constexpr std::size_t kRowsPerPage = 40;  // a site may have thousands of accounts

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

/// Lists the keys of a list's item that have no column. Those that hold an object come last.
std::vector<const Field*> keys_without_column(const Field& list, const void* item, const ListLayout& layout) {
  std::vector<const Field*> others = plain_fields(list);
  std::erase_if(others, [&](const Field* field) {
    const bool is_set = field->values(item) != field->values(list.table->defaults.get());
    return is_among(layout.columns, *field) || (is_among(layout.only_if_set, *field) && !is_set) ||
           !list.table->applies(*field, item);
  });
  for (const Field& field : list.table->fields) {
    if (field.table && field.shape != FieldShape::kList) others.push_back(&field);
  }
  return others;
}

/// Returns the line under a long list that says which rows are shown, with buttons that turn its pages.
QWidget* list_pager(OpenRows& open, const std::string& key, std::size_t first, std::size_t items) {
  const auto turn_to = [&open, key](std::size_t page) {
    return [&open, key, page] {
      open.pages[key] = page;
      open.rebuild();
    };
  };
  const std::size_t page = first / kRowsPerPage;
  QWidget* row =
      button_row({{QObject::tr("Previous rows"), turn_to(page - 1)}, {QObject::tr("Next rows"), turn_to(page + 1)}});
  const auto buttons = row->findChildren<QPushButton*>();
  buttons.front()->setEnabled(page > 0);
  buttons.back()->setEnabled(first + kRowsPerPage < items);
  const QString shown = QObject::tr("Rows %L1 to %L2 of %L3").arg(first + 1).arg(std::min(items, first + kRowsPerPage));
  qobject_cast<QBoxLayout*>(row->layout())->insertWidget(2, make_label(shown.arg(items), Tone::kQuiet), 1);
  return row;
}

/// Places captioned widgets side by side in a row's panel, and starts a new line when one is full.
class DetailsGrid {
 public:
  DetailsGrid(QWidget* panel, int per_line) : grid_(new QGridLayout(panel)), per_line_(per_line) {
    grid_->setVerticalSpacing(3);
    for (int column = 0; column < per_line; ++column) grid_->setColumnStretch(column, 1);
  }

  void add(const Field& field, QWidget* widget) {
    const int span = field.type == FieldType::kFlag ? std::min(2, per_line_) : 1;  // a check box holds its own caption
    if (column_ + span > per_line_) end_line();
    if (field.type != FieldType::kFlag)
      grid_->addWidget(make_label(form_caption(field), Tone::kQuiet), row_, column_, Qt::AlignBottom);
    grid_->addWidget(widget, row_ + 1, column_, 1, span);
    column_ += span;
  }
  void add_heading(const QString& text) {
    end_line();
    QLabel* heading = make_label(text);
    heading->setStyleSheet("font-weight: 600; padding-top: 6px;");
    heading->setIndent(0);
    grid_->addWidget(heading, row_++, 0, 1, per_line_);
  }

 private:
  void end_line() { row_ += std::exchange(column_, 0) > 0 ? 2 : 0; }

  QGridLayout* grid_;
  int per_line_, row_ = 0, column_ = 0;
};

}  // namespace

// The button counts the keys that are set, so that none goes unnoticed.
QWidget* FieldForm::more_button(const std::vector<const Field*>& fields, OpenRows& open,
                                const OpenRows::Row& row) const {
  QStringList paths;
  for (const Field* field : fields) {
    if (!field->table || field->shape == FieldShape::kOptional) {
      paths << qt(path(field->key));
      continue;
    }
    for (const Field* inner : plain_fields(*field)) paths << qt(path(field->key + '.' + inner->key));
  }
  auto* button = new QPushButton;
  button->setCheckable(true);
  button->setChecked(open.rows.contains(row));
  button->setFixedWidth(button->fontMetrics().horizontalAdvance(QObject::tr("More (%1)").arg(10)) + 8);
  button->setToolTip(QObject::tr("Show or hide this row's other settings. The number counts those that are set."));
  button->setProperty(kFoldedPathsProperty, paths);
  QObject::connect(button, &QPushButton::toggled, button, [&open, row](bool on) {
    on ? void(open.rows.insert(row)) : void(open.rows.erase(row));
    open.rebuild();
  });
  form_->follow(button, [button, paths](LivePlan& plan) {
    const auto set = std::ranges::count_if(paths, [&](const QString& key) { return plan.is_set(key.toStdString()); });
    button->setText(set > 0 ? QObject::tr("More (%1)").arg(set) : QObject::tr("More"));
  });
  return button;
}

QWidget* FieldForm::cell(const Field& field, std::size_t index, const ListLayout& layout,
                         const QString& flag_label) const {
  if (QWidget* own = layout.editor ? layout.editor(*this, field, index) : nullptr) return described(own, field);
  return table_->applies(field, scope_.innermost()) ? editor(field, flag_label)
                                                    : make_label(QObject::tr("none"), Tone::kQuiet);
}

QWidget* FieldForm::details_panel(const std::vector<const Field*>& fields, std::size_t index,
                                  const ListLayout& layout) const {
  auto* panel = new QFrame;
  panel->setObjectName("details");
  DetailsGrid grid(panel, layout.details_per_line);
  const auto add = [&](const Field& field, QWidget* widget, const QString& name) {
    widget->setAccessibleName(cell_name(name, layout.item_name, index));
    grid.add(field, widget);
  };
  for (const Field* field : fields) {
    const QString caption = form_caption(*field);
    if (!field->table) {
      add(*field, cell(*field, index, layout, caption), caption);
      continue;
    }
    if (field->shape == FieldShape::kOptional) {
      add(*field, described(presence_box(*field, unset_choice(*field), QObject::tr("Its own")), *field), caption);
      if (field->count(scope_.innermost()) == 0) continue;
    }
    grid.add_heading(caption);
    const FieldForm object = child(field->key.c_str());
    for (const Field* inner : plain_fields(*field))
      add(*inner, object.editor(*inner, form_caption(*inner)), caption + ": " + form_caption(*inner));
  }
  return panel;
}

void FieldForm::add_grid(const Field& list, const ListLayout& layout, const PlanForm::RemoveRow& remove) {
  QStringList headings;
  for (const char* key : layout.columns) headings << form_caption(list.table->at(key));
  const std::size_t items = list.count(scope_.innermost());
  const bool has_pages = layout.open != nullptr && items > kRowsPerPage;
  const std::size_t first =
      has_pages ? kRowsPerPage * std::min(layout.open->pages[list.key], (items - 1) / kRowsPerPage) : 0;
  std::vector<std::vector<QWidget*>> cells;
  GridExtras extras{.item_name = layout.item_name, .path = path(list.key), .first_index = first};
  for (std::size_t index = first; index < (has_pages ? std::min(items, first + kRowsPerPage) : items); ++index) {
    const FieldForm item = child(list.key.c_str(), index);
    cells.emplace_back();
    for (const char* key : layout.columns) cells.back().push_back(item.cell(item.field(key), index, layout, {}));
    if (layout.open == nullptr) continue;
    const std::vector<const Field*> others = keys_without_column(list, item.scope_.innermost(), layout);
    extras.buttons.push_back(nullptr);
    extras.panels.push_back(nullptr);
    if (others.empty()) continue;
    const OpenRows::Row row{list.key, index};
    extras.buttons.back() = item.more_button(others, *layout.open, row);
    if (layout.open->rows.contains(row)) extras.panels.back() = item.details_panel(others, index, layout);
  }
  form_->grid(headings, cells, items > std::max<std::size_t>(layout.fewest, list.empty_list_error.empty() ? 0 : 1),
              remove, extras);
  if (has_pages) form_->add(list_pager(*layout.open, list.key, first, items));
}

void FieldForm::add_list(const Field& list, const QString& add_label, const ListLayout& layout,
                         const std::function<void(const FieldScope&)>& fill) {
  const PlanForm::RemoveRow remove = [locate = locate_, &list, open = layout.open,
                                      before_removal = layout.before_removal](Plan& plan, std::size_t index) {
    if (before_removal) before_removal(plan, index);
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
  form_->add_button(
      add_label,
      [locate = locate_, &list, fill, open = layout.open](Plan& plan) {
        if (open != nullptr) open->pages[list.key] = SIZE_MAX;  // the new row is on the last page
        fill(FieldScope().with(*list.table->type, list.append(locate(plan))));
      },
      path(list.key));
}

}  // namespace rackcast::ui
