#include "ui/widgets/wrapped_table_view.hpp"

#include <QHeaderView>
#include <algorithm>
#include <numeric>

namespace rackcast::ui {

WrappedTableView::WrappedTableView(const TextTable& table) : TextTableView(table) {
  for (int column = 0; column < model()->columnCount(); ++column) full_widths_.push_back(columnWidth(column));
  setWordWrap(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(model(), &QAbstractItemModel::modelReset, this, [this] { fit_rows(); });
}

void WrappedTableView::resizeEvent(QResizeEvent* event) {
  fit_columns();
  fit_rows();
  QTableView::resizeEvent(event);  // NOLINT(bugprone-parent-virtual-call): this class sizes its columns itself
}

// A column that needs little more than an equal share keeps its full width, and the others share the rest.
void WrappedTableView::fit_columns() {
  std::vector<std::size_t> order(full_widths_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [this](std::size_t column) { return full_widths_[column]; });
  int room = width() - 2 * frameWidth();
  for (int left = static_cast<int>(order.size()); left > 0; --left) {
    const std::size_t column = order[order.size() - static_cast<std::size_t>(left)];
    const bool is_narrow = left > 1 && 5 * full_widths_[column] <= 6 * room / left;
    const int wide = is_narrow ? full_widths_[column] : room / left;
    setColumnWidth(static_cast<int>(column), wide);
    room -= wide;
  }
}

void WrappedTableView::fit_rows() {
  constexpr int kMostLines = 4;  // the tooltip has the rest
  constexpr int kCellMargins = 16;
  const QFontMetrics metrics = fontMetrics();
  for (int row = 0; row < model()->rowCount(); ++row) {
    int tallest = metrics.height();
    for (int column = 0; column < model()->columnCount(); ++column) {
      if (columnWidth(column) >= full_widths_[static_cast<std::size_t>(column)]) continue;
      const QRect cell(0, 0, columnWidth(column) - kCellMargins, 0);
      const QString text = model()->index(row, column).data().toString();
      tallest = std::max(tallest, metrics.boundingRect(cell, Qt::TextWordWrap, text).height());
    }
    setRowHeight(row, std::min(tallest, kMostLines * metrics.lineSpacing()) + 6);
  }
  setFixedHeight(verticalHeader()->length() + horizontalHeader()->sizeHint().height() + 2 * frameWidth());
}

TextTable with_dated_sources(TextTable table) {
  table.header.erase(table.header.end() - 2);
  for (std::vector<std::string>& row : table.rows) {
    const auto date = row.end() - 2;
    if (!date->empty()) row.back().insert(0, *date + ": ");
    row.erase(date);
  }
  return table;
}

}  // namespace rackcast::ui
