#pragma once

#include "ui/widgets/text_table_view.hpp"

namespace rackcast::ui {

/// Shows a table with long texts, such as sources, by breaking them into a few lines rather than cutting them off.
class WrappedTableView : public TextTableView {
 public:
  explicit WrappedTableView(const TextTable& table);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void fit_columns();
  void fit_rows();

  std::vector<int> full_widths_;  ///< at which each column needs no break
};

/// Joins the last two columns of a table with sources, the date and the source, which saves width.
[[nodiscard]] TextTable with_dated_sources(TextTable table);

}  // namespace rackcast::ui
