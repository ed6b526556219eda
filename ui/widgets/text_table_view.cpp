#include "ui/widgets/text_table_view.hpp"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QPainter>
#include <QRegularExpression>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QVBoxLayout>
#include <numeric>
#include <ranges>
#include <utility>

#include "simcore/reports/findings/form_terms.hpp"
#include "ui/widgets/item_names.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

constexpr int kColourRole = Qt::UserRole;

/// Pads each cell, so that its text lines up with the column's heading.
class PaddedCells : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;
  static constexpr int kPadding = 5;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    QStyleOptionViewItem inner = option;
    inner.rect.adjust(kPadding, 0, -kPadding, 0);
    if (option.state.testFlag(QStyle::State_Selected)) painter->fillRect(option.rect, option.palette.highlight());
    QStyledItemDelegate::paint(painter, inner, index);
  }
  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    return QStyledItemDelegate::sizeHint(option, index) + QSize(2 * kPadding + 2, 0);
  }
};

constexpr int kHeadingMargin = 8;

QFontMetrics heading_metrics(const QWidget& header) {
  QFont bold = header.font();
  bold.setBold(true);
  return QFontMetrics(bold);
}

/// Breaks a text at the space nearest to its middle.
QStringList in_two_lines(const QString& text) {
  const qsizetype middle = text.size() / 2;
  const qsizetype before = text.lastIndexOf(' ', middle);
  const qsizetype after = text.indexOf(' ', middle);
  const qsizetype space = after < 0 || (before >= 0 && middle - before <= after - middle) ? before : after;
  return space < 0 ? QStringList{text} : QStringList{text.left(space), text.mid(space + 1)};
}

/// Underlines the heading of each candidate's column in that candidate's colour.
class ColouredHeader : public QHeaderView {
 public:
  ColouredHeader() : QHeaderView(Qt::Horizontal) {}

 protected:
  /// Breaks or elides a heading that is too long, which Qt does not do under a style sheet.
  void initStyleOptionForIndex(QStyleOptionHeader* option, int section) const override {
    QHeaderView::initStyleOptionForIndex(option, section);
    if (sectionSize(section) >= sectionSizeHint(section)) return;
    QStringList lines = height() > sizeHint().height() ? in_two_lines(option->text) : QStringList{option->text};
    for (QString& line : lines)
      line = heading_metrics(*this).elidedText(line, Qt::ElideRight, sectionSize(section) - 2 * kHeadingMargin);
    option->text = lines.join('\n');
  }

  void paintSection(QPainter* painter, const QRect& rect, int section) const override {
    painter->save();
    QHeaderView::paintSection(painter, rect, section);
    painter->restore();
    const QVariant colour = model()->headerData(section, Qt::Horizontal, kColourRole);
    if (colour.isValid()) painter->fillRect(rect.adjusted(8, rect.height() - 3, 0, 0), colour.value<QColor>());
  }
};

}  // namespace

TextTableModel::TextTableModel(TextTable table, QObject* parent, bool baseline_is_first)
    : QAbstractTableModel(parent),
      table_(std::move(table)),
      baseline_is_first_(baseline_is_first),
      order_(table_.rows.size()) {
  std::iota(order_.begin(), order_.end(), 0);
}

void TextTableModel::sort(int column, Qt::SortOrder order) {
  beginResetModel();
  std::iota(order_.begin(), order_.end(), 0);
  if (column >= 0) {
    const auto key = [&](std::size_t row) {
      const QString cell = qt(table_.rows[row][static_cast<std::size_t>(column)]);
      const auto number = leading_number(cell);
      return std::tuple(!number, number.value_or(0), cell.toCaseFolded());
    };
    std::ranges::stable_sort(order_, [&](std::size_t a, std::size_t b) {
      return order == Qt::AscendingOrder ? key(a) < key(b) : key(b) < key(a);
    });
    std::ranges::stable_partition(order_, [this](std::size_t row) { return table_.role_of(row) != RowRole::kTotal; });
  }
  endResetModel();
}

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
  const auto& row = table_.rows[source_row(index.row())];
  const RowRole row_role = table_.role_of(source_row(index.row()));
  const auto column = static_cast<std::size_t>(index.column());
  QString text;
  if (role == Qt::DisplayRole || role == Qt::ToolTipRole) {
    // Only a sentence, such as that of an assumption, may name a key or a command. Shorter cells hold names.
    const bool is_sentence = std::ranges::count(row[column], ' ') >= 3;
    text = qt(is_sentence ? in_form_terms(row[column], item_names()) : row[column]);
    if (table_.aligns_right(column)) text = localized(text);
  }
  if (role == Qt::ToolTipRole && text.size() > 16) return plain_tip(text);
  if (role == Qt::ForegroundRole && row_role == RowRole::kFailure) return colours().error_text;
  if (role == Qt::FontRole && row_role != RowRole::kPlain) {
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
  if (role == kColourRole && section > 0 && column <= table_.candidates)
    return candidate_colour(column - 1, baseline_is_first_);
  if (role == Qt::ToolTipRole && table_.header[column].size() > 30) return plain_tip(qt(table_.header[column]));
  return role == Qt::DisplayRole ? qt(table_.header[column]) : QVariant();
}

TextTableView::TextTableView(const TextTable& table, bool baseline_is_first) {
  constexpr int kWidest = 340;
  setHorizontalHeader(new ColouredHeader);
  setModel(new TextTableModel(table, this, baseline_is_first));
  setItemDelegate(new PaddedCells(this));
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
  horizontalHeader()->setAccessibleName(tr("Headings"));
  horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  horizontalHeader()->setSortIndicatorClearable(true);
  horizontalHeader()->setSectionsClickable(true);
  connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, [this](int column, Qt::SortOrder order) {
    horizontalHeader()->setSortIndicatorShown(column >= 0);
    model()->sort(column, order);
  });
  connect(this, &QTableView::clicked, this, &TextTableView::choose);
  setContextMenuPolicy(Qt::ActionsContextMenu);
  addAction(tr("Copy"), this, [this] { copy(false); });
  addAction(tr("Copy the whole table"), this, [this] { copy(true); });
  addAction(tr("Sort by this column"), this, [this] {
    const bool again = horizontalHeader()->sortIndicatorSection() == currentIndex().column() &&
                       horizontalHeader()->sortIndicatorOrder() == Qt::AscendingOrder;
    horizontalHeader()->setSortIndicator(currentIndex().column(), again ? Qt::DescendingOrder : Qt::AscendingOrder);
  });
  ensurePolished();
  resizeColumnsToContents();
  for (int column = 0; column < model()->columnCount(); ++column)
    natural_widths_.push_back(std::min(kWidest, columnWidth(column)));
  for (std::size_t column = 0; column < natural_widths_.size(); ++column) {
    if (!table.aligns_right(column) || column + 1 < natural_widths_.size()) elidable_columns_.push_back(column);
  }
  setFixedHeight(verticalHeader()->length() + horizontalHeader()->sizeHint().height() + 2 * frameWidth());
}

bool TextTableView::break_headings(std::vector<int>& widths) const {
  bool is_broken = false;
  for (int column = 0; column < std::ssize(widths); ++column) {
    int needed = sizeHintForColumn(column);
    for (const QString& line : in_two_lines(model()->headerData(column, Qt::Horizontal).toString()))
      needed = std::max(needed, heading_metrics(*this).horizontalAdvance(line) + 2 * kHeadingMargin + 2);
    int& wide = widths[static_cast<std::size_t>(column)];
    is_broken |= needed + kHeadingMargin < wide;
    if (needed + kHeadingMargin < wide) wide = needed;
  }
  return is_broken;
}

void TextTableView::resizeEvent(QResizeEvent* event) {
  constexpr int kNarrowestLastText = 70;
  constexpr int kNarrowestText = 180;
  std::vector<int> widths = natural_widths_;
  const auto room_left = [&] { return width() - 2 * frameWidth() - std::accumulate(widths.begin(), widths.end(), 0); };
  // Before the table scrolls, its headings take two lines, and then its texts are elided, from the right. Their
  // tooltips show them whole.
  const bool has_two_lines = room_left() < 0 && break_headings(widths);
  const int header_height = horizontalHeader()->sizeHint().height() + (has_two_lines ? fontMetrics().height() : 0);
  horizontalHeader()->setMinimumHeight(header_height);
  for (const std::size_t column : std::views::reverse(elidable_columns_)) {
    const int least = std::min(widths[column], column + 1 == widths.size() ? kNarrowestLastText : kNarrowestText);
    widths[column] = std::clamp(widths[column] + room_left(), least, widths[column]);
  }
  const int spare = room_left();
  const int columns = static_cast<int>(widths.size());
  for (int column = 0; column < columns; ++column) {
    setColumnWidth(column, widths[static_cast<std::size_t>(column)] + std::max(0, spare) / columns);
  }
  setHorizontalScrollBarPolicy(spare < 0 ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
  setFixedHeight(verticalHeader()->length() + (horizontalHeader()->isHidden() ? 0 : header_height) +
                 (spare < 0 ? horizontalScrollBar()->sizeHint().height() : 0) + 2 * frameWidth());
  QTableView::resizeEvent(event);
}

void TextTableView::choose(const QModelIndex& cell) {
  if (cell.isValid())
    Q_EMIT cell_chosen(static_cast<TextTableModel*>(model())->source_row(cell.row()),
                       static_cast<std::size_t>(cell.column()));
}

void TextTableView::keyPressEvent(QKeyEvent* event) {
  if (event->matches(QKeySequence::Copy)) return copy(false);
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Space)
    return choose(currentIndex());
  QTableView::keyPressEvent(event);
}

void TextTableView::copy(bool all) const {
  const auto as_text = [](const QVariant& value) {
    const QString cell = value.toString().simplified();
    static const QRegularExpression signed_number(R"(^[-+][\d.,'’\s]+%?$)");
    const bool is_formula =
        cell.size() > 1 && QString("=+-@\"").contains(cell.front()) && !signed_number.match(cell).hasMatch();
    return is_formula ? '\'' + cell : cell;
  };
  QStringList lines;
  for (int row = all && !horizontalHeader()->isHidden() ? -1 : 0; row < model()->rowCount(); ++row) {
    QStringList cells;
    for (int column = 0; column < model()->columnCount(); ++column) {
      if (all || selectionModel()->isSelected(model()->index(row, column)))
        cells << as_text(row < 0 ? model()->headerData(column, Qt::Horizontal) : model()->index(row, column).data());
    }
    if (!cells.isEmpty()) lines << cells.join('\t');
  }
  QApplication::clipboard()->setText(lines.join('\n'));
}

void add_table(QVBoxLayout* column, const TextTable& table) {
  column->addWidget(make_label(qt(table.title), Tone::kHeading));
  column->addWidget(new TextTableView(table));
}

}  // namespace rackcast::ui
