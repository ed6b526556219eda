#pragma once

#include <QTableWidget>

#include "simcore/reports/decision/decision_summary.hpp"

namespace rackcast::ui {

/// Lists the options of a verdict with the winner and the broken limits marked. Its colours are the charts' legend.
class OptionsView : public QTableWidget {
  Q_OBJECT

 public:
  OptionsView();

  /// `pinned` has the options of the pinned result, or is empty.
  void show_options(const Comparison& comparison, const std::vector<OptionSummary>& options,
                    const std::vector<OptionSummary>& pinned, std::size_t chosen);

 Q_SIGNALS:
  void chosen(std::size_t row);

 private:
  void fill_row(int row, const OptionSummary& option, const std::vector<OptionSummary>& pinned);
  void fit();

  Money leading_total_;
  bool is_close_ = false;
};

}  // namespace rackcast::ui
