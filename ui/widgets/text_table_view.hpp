#pragma once

#include <QAbstractTableModel>
#include <QTableView>

#include "simcore/planning/report.hpp"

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

 private:
  [[nodiscard]] QVariant alignment_of(int column) const;

  TextTable table_;
};

/// As tall as its rows, so that the page scrolls and the table does not. Copies into a spreadsheet.
class TextTableView : public QTableView {
 public:
  explicit TextTableView(const TextTable& table);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  std::vector<int> natural_widths_;
  bool ends_in_text_ = false;
};

/// The table under its title.
void add_table(QVBoxLayout* column, const TextTable& table);

}  // namespace rackcast::ui
