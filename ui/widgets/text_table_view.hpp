#pragma once

#include <QAbstractTableModel>
#include <QTableView>

#include "simcore/reports/report.hpp"

class QVBoxLayout;

namespace rackcast::ui {

/// Presents a TextTable to Qt's views. Rows are styled by their roles, and a candidate's heading has its colour.
class TextTableModel : public QAbstractTableModel {
 public:
  explicit TextTableModel(TextTable table, QObject* parent = nullptr, bool baseline_is_first = false);

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
  [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

  /// Sorts numbers and durations by value, and keeps totals last. A column of -1 restores the original order.
  void sort(int column, Qt::SortOrder order) override;
  /// Returns the index in the TextTable of a row of the sorted model.
  [[nodiscard]] std::size_t source_row(int row) const { return order_.at(static_cast<std::size_t>(row)); }

 private:
  [[nodiscard]] QVariant alignment_of(int column) const;

  TextTable table_;
  bool baseline_is_first_;
  std::vector<std::size_t> order_;
};

/// Shows a TextTable at its full height, so that the page scrolls rather than the table. The user can sort it, and copy
/// it into a spreadsheet.
class TextTableView : public QTableView {
  Q_OBJECT

 public:
  /// Pass `baseline_is_first` if the first of the candidates' columns is the baseline's.
  explicit TextTableView(const TextTable& table, bool baseline_is_first = false);

 Q_SIGNALS:
  /// Emitted on a click, Enter or Space. `row` is the index in the TextTable, however the view is sorted.
  void cell_chosen(std::size_t row, std::size_t column);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void choose(const QModelIndex& cell);
  void copy(bool all) const;
  /// Narrows each column to what it needs with its heading in two lines. Returns whether any became narrower.
  bool break_headings(std::vector<int>& widths) const;

  std::vector<int> natural_widths_;
  std::vector<std::size_t> elidable_columns_;
};

/// Appends the table's title and a view of the table.
void add_table(QVBoxLayout* column, const TextTable& table);

}  // namespace rackcast::ui
