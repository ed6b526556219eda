#include "ui/pages/decision/options_view.hpp"

#include <QHeaderView>
#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "ui/pages/decision/decision_charts.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/status_colours.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

enum OptionColumn : std::uint8_t {
  kOptionName,
  kOptionCost,
  kOptionChange,
  kOptionWait,
  kOptionPower,
  kOptionStatus,
  kOptionColumns
};

constexpr const char* kStatusIndent = "   ";  // sets the status off from the right-aligned figures

QString signed_amount(Money amount) {
  const double size = std::round(amount.amount());
  return (size > 0 ? "+" : size < 0 ? "−" : "") + localized(qt(short_amount(std::abs(size))));
}

}  // namespace

OptionsView::OptionsView() : QTableWidget(0, kOptionColumns) {
  setObjectName("options");
  setAccessibleName(tr("Options"));
  setEditTriggers(NoEditTriggers);
  setSelectionMode(NoSelection);  // a selection would hide the colours that mark the winner and broken limits
  setTabKeyNavigation(false);
  setShowGrid(false);
  setWordWrap(false);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  verticalHeader()->hide();
  verticalHeader()->setMinimumSectionSize(0);
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
  horizontalHeader()->setHighlightSections(false);
  horizontalHeader()->setSectionsClickable(false);
  horizontalHeader()->setAccessibleName(tr("Headings"));
  horizontalHeader()->setSectionResizeMode(kOptionName, QHeaderView::Stretch);
  connect(this, &QTableWidget::currentCellChanged, this, [this](int row, int, int before) {
    if (row >= 0 && row != before) Q_EMIT chosen(static_cast<std::size_t>(row));
  });
}

void OptionsView::show_options(const Comparison& comparison, const std::vector<OptionSummary>& options,
                               const std::vector<OptionSummary>& pinned, std::size_t chosen) {
  const QSignalBlocker quiet(this);
  const bool values_waits =
      std::ranges::any_of(options, [](const OptionSummary& o) { return o.option.wait_cost > Money{}; });
  setHorizontalHeaderLabels({tr("Option"),
                             values_waits ? tr("With waiting") : tr("Cost (%1)").arg(qt(comparison.currency)),
                             tr("Since pin"), tr("P95 wait"), tr("Power"), kStatusIndent + tr("Verdict")});
  horizontalHeaderItem(kOptionWait)->setToolTip(tr("95% of all jobs start within this time, in the worst year."));
  horizontalHeaderItem(kOptionPower)->setToolTip(tr("The highest nameplate power of any year."));
  leading_total_ = options.front().option.total();
  is_close_ = comparison.verdict.action == Advice::kTooClose;
  setRowCount(static_cast<int>(options.size()));
  for (int row = 0; row < rowCount(); ++row) fill_row(row, options[static_cast<std::size_t>(row)], pinned);
  setColumnHidden(kOptionChange, pinned.empty());
  setColumnHidden(kOptionWait, !comparison.has_jobs());
  for (int column = 0; column < kOptionColumns; ++column)
    item(static_cast<int>(chosen), column)->setBackground(colours().card);
  setCurrentCell(static_cast<int>(chosen), kOptionName);
  fit();
}

void OptionsView::fill_row(int row, const OptionSummary& option, const std::vector<OptionSummary>& pinned) {
  const auto put = [&](int column, const QString& text, bool is_broken = false) {
    auto* cell = new QTableWidgetItem(column == kOptionStatus ? kStatusIndent + text : text);
    const bool is_text = column == kOptionName || column == kOptionStatus;
    const Qt::Alignment alignment = Qt::AlignVCenter | (is_text ? Qt::AlignLeft : Qt::AlignRight);
    cell->setTextAlignment(alignment);
    horizontalHeaderItem(column)->setTextAlignment(alignment);
    cell->setFont(scaled_font(font(), 1, option.is_winner));
    cell->setForeground(is_broken                   ? colours().error_text
                        : option.option.is_feasible ? colours().text
                                                    : colours().quiet);
    if (is_text) cell->setToolTip(plain_tip(text));
    setItem(row, column, cell);
    return cell;
  };
  const Money total = option.option.total();
  const auto before = std::ranges::find_if(pinned, [&](const OptionSummary& o) { return o.is_same(option); });
  put(kOptionName, qt(option.label))->setIcon(swatch_of(option_colour(option)));
  put(kOptionCost, total == Money{} ? QString() : localized(qt(short_amount(total.amount()))));
  put(kOptionChange, before == pinned.end() ? tr("new") : signed_amount(total - before->option.total()));
  put(kOptionWait, localized(qt(option.wait)), option.misses_wait);
  put(kOptionPower, option.fleet == nullptr ? "–" : localized(qt(grouped(option.fleet->max_it_kw, 1))) + " kW",
      option.exceeds_power);
  if (!option.option.is_feasible) {
    put(kOptionStatus, "✕ " + qt(option.obstacle), true);
  } else if (option.is_winner) {
    put(kOptionStatus, is_close_ ? tr("≈ too close to call") : tr("✓ best"))
        ->setForeground(is_close_ ? caution_colour() : good_colour());
  } else {
    put(kOptionStatus, total == leading_total_ ? tr("within limits")
                                               : tr("%1 more").arg(signed_amount(total - leading_total_).mid(1)));
  }
}

void OptionsView::fit() {
  constexpr int kWidestStatus = 230;
  constexpr int kFewestRows = 4;
  for (int column = kOptionCost; column < kOptionColumns; ++column) resizeColumnToContents(column);
  setColumnWidth(kOptionStatus, std::clamp(columnWidth(kOptionStatus), 150, kWidestStatus));
  const int frame = horizontalHeader()->sizeHint().height() + 2 * frameWidth();
  setMaximumHeight(verticalHeader()->length() + frame);
  setMinimumHeight(std::min(rowCount(), kFewestRows) * verticalHeader()->defaultSectionSize() + frame);
}

}  // namespace rackcast::ui
