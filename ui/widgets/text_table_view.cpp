#include "ui/widgets/text_table_view.hpp"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QPainter>
#include <QScrollBar>
#include <QVBoxLayout>
#include <numeric>
#include <utility>

#include "ui/theme.hpp"

namespace rackcast::ui {
namespace {

constexpr int kColourRole = Qt::UserRole;

/// Underlines each section in its colour, where it has one.
class ColouredHeader : public QHeaderView {
 public:
  ColouredHeader() : QHeaderView(Qt::Horizontal) {}

 protected:
  void paintSection(QPainter* painter, const QRect& rect, int section) const override {
    painter->save();
    QHeaderView::paintSection(painter, rect, section);
    painter->restore();
    const QVariant colour = model()->headerData(section, Qt::Horizontal, kColourRole);
    if (colour.isValid()) painter->fillRect(rect.adjusted(8, rect.height() - 3, 0, 0), colour.value<QColor>());
  }
};

}  // namespace

TextTableModel::TextTableModel(TextTable table, QObject* parent)
    : QAbstractTableModel(parent), table_(std::move(table)) {}

int TextTableModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(table_.rows.size());
}

int TextTableModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0
                          : static_cast<int>(table_.rows.empty() ? table_.header.size() : table_.rows.front().size());
}

QVariant TextTableModel::alignment_of(int column) const {
  return static_cast<int>(Qt::AlignVCenter |
                          (table_.aligns_right(static_cast<std::size_t>(column)) ? Qt::AlignRight : Qt::AlignLeft));
}

QVariant TextTableModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  if (role == Qt::TextAlignmentRole) return alignment_of(index.column());
  const auto& row = table_.rows[static_cast<std::size_t>(index.row())];
  const QString text = qt(row[static_cast<std::size_t>(index.column())]);
  if (role == Qt::ToolTipRole && text.size() > 16) return "<p>" + text.toHtmlEscaped() + "</p>";
  if (role == Qt::ForegroundRole && row.front() == "FAIL") return QColor("#b3261e");
  if (role == Qt::FontRole && (row.front().starts_with("Total") || row.front() == "FAIL")) {
    QFont font;
    font.setWeight(QFont::DemiBold);
    return font;
  }
  return role == Qt::DisplayRole ? text : QVariant();
}

QVariant TextTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= std::ssize(table_.header)) return {};
  if (role == Qt::TextAlignmentRole) return alignment_of(section);
  const auto column = static_cast<std::size_t>(section);
  if (role == kColourRole && section > 0 && column <= table_.candidates) return series_colour(column - 1);
  return role == Qt::DisplayRole ? qt(table_.header[column]) : QVariant();
}

TextTableView::TextTableView(const TextTable& table) {
  constexpr int kWidest = 340;
  setHorizontalHeader(new ColouredHeader);
  setModel(new TextTableModel(table, this));
  setAccessibleName(qt(table.title));
  setAlternatingRowColors(true);
  setShowGrid(false);
  setWordWrap(false);
  setTabKeyNavigation(false);
  setHorizontalScrollMode(ScrollPerPixel);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  verticalHeader()->hide();
  verticalHeader()->setMinimumSectionSize(0);
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
  horizontalHeader()->setVisible(!table.header.empty());
  horizontalHeader()->setHighlightSections(false);
  ensurePolished();
  resizeColumnsToContents();
  for (int column = 0; column < model()->columnCount(); ++column)
    natural_widths_.push_back(std::min(kWidest, columnWidth(column) + 12));
  const std::size_t last = natural_widths_.size() - 1;
  ends_in_text_ = !natural_widths_.empty() && !table.aligns_right(last);
  setFixedHeight(verticalHeader()->length() + horizontalHeader()->sizeHint().height() + 2 * frameWidth());
}

void TextTableView::resizeEvent(QResizeEvent* event) {
  constexpr int kNarrowestText = 110;
  std::vector<int> widths = natural_widths_;
  int spare = width() - 2 * frameWidth() - std::accumulate(widths.begin(), widths.end(), 0);
  // A last column of text, such as a source, is cut short before the table scrolls. Its tooltip has the rest.
  if (spare < 0 && ends_in_text_ && widths.back() + spare >= kNarrowestText) widths.back() += std::exchange(spare, 0);
  const int columns = static_cast<int>(widths.size());
  for (int column = 0; column < columns; ++column) {
    setColumnWidth(column, widths[static_cast<std::size_t>(column)] + std::max(0, spare) / columns);
  }
  setHorizontalScrollBarPolicy(spare < 0 ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
  setFixedHeight(verticalHeader()->length() +
                 (horizontalHeader()->isHidden() ? 0 : horizontalHeader()->sizeHint().height()) +
                 (spare < 0 ? horizontalScrollBar()->sizeHint().height() : 0) + 2 * frameWidth());
  QTableView::resizeEvent(event);
}

void TextTableView::keyPressEvent(QKeyEvent* event) {
  if (!event->matches(QKeySequence::Copy)) {
    QTableView::keyPressEvent(event);
    return;
  }
  QModelIndexList cells = selectedIndexes();
  std::sort(cells.begin(), cells.end());
  QString text;
  for (qsizetype i = 0; i < cells.size(); ++i) {
    if (i > 0) text += cells[i].row() == cells[i - 1].row() ? '\t' : '\n';
    const QString cell = cells[i].data().toString().simplified();
    text += cell.size() > 1 && QString("=+-@\"").contains(cell.front()) ? '\'' + cell : cell;  // text, not a formula
  }
  QApplication::clipboard()->setText(text);
}

void add_table(QVBoxLayout* column, const TextTable& table) {
  column->addWidget(make_label(qt(table.title), Tone::kHeading));
  column->addWidget(new TextTableView(table));
}

}  // namespace rackcast::ui
