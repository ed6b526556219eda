#pragma once

#include <QAbstractTableModel>
#include <QTableView>

#include "simcore/reports/report.hpp"

class QVBoxLayout;

namespace rackcast::ui {

class TextTableModel : public QAbstractTableModel {
 public:
  /// A candidate's column is headed by its colour.
  explicit TextTableModel(TextTable table, QObject* parent = nullptr);

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
  [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

  /// By value where cells are numbers or times, with totals last. A column of -1 brings the first order back.
  void sort(int column, Qt::SortOrder order) override;
  [[nodiscard]] std::size_t source_row(int row) const { return order_.at(static_cast<std::size_t>(row)); }

 private:
  [[nodiscard]] QVariant alignment_of(int column) const;

  TextTable table_;
  std::vector<std::size_t> order_;
};

/// As tall as its rows, so that the page scrolls and the table does not. It sorts, and copies into a spreadsheet.
class TextTableView : public QTableView {
  Q_OBJECT

 public:
  explicit TextTableView(const TextTable& table);

 Q_SIGNALS:
  /// By a click, or by Enter or Space. The row is the table's own, however it is sorted.
  void cell_chosen(std::size_t row, std::size_t column);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void choose(const QModelIndex& cell);
  void copy(bool all) const;

  std::vector<int> natural_widths_;
  bool ends_in_text_ = false;
};

/// The table under its title.
void add_table(QVBoxLayout* column, const TextTable& table);

}  // namespace rackcast::ui
