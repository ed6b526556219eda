#include "tests/ui/session.hpp"
#include "ui/widgets/text_table_view.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "a table styles and sorts its rows by their roles, and never by their text") {
  TextTable table{
      "Usage", {"Account", "Jobs"}, "lr", {{"TotalEnergies", "3"}, {"Total", "2"}, {"FAIL", "5"}, {"bad", "4"}}};
  table.roles[3] = RowRole::kFailure;
  table.add_total({"Sum", "1"});
  ui::TextTableModel model(table);
  model.sort(1, Qt::AscendingOrder);
  QStringList rows;
  for (int row = 0; row < 5; ++row) {
    const QModelIndex cell = model.index(row, 0);
    rows << cell.data().toString() + (cell.data(Qt::FontRole).isValid() ? " bold" : "") +
                (cell.data(Qt::ForegroundRole).isValid() ? " red" : "");
  }
  CHECK(rows.join(", ").toStdString() == "Total, TotalEnergies, bad bold red, FAIL, Sum bold");
}

}  // namespace rackcast::test
