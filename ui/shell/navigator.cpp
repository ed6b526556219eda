#include "ui/shell/navigator.hpp"

#include <QAction>
#include <QHBoxLayout>
#include <QListWidget>
#include <QPainter>
#include <QStackedWidget>
#include <QStyledItemDelegate>
#include <QTabWidget>

#include "ui/widgets/drawing.hpp"
#include "ui/widgets/status_colours.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

constexpr int kStepNumberRole = Qt::UserRole;
constexpr int kStepMarkRole = Qt::UserRole + 1;
constexpr int kStepStatusRole = Qt::UserRole + 2;

/// Draws a circle with a tick, an exclamation mark, or the number of a step that is still to do.
void draw_step_mark(QPainter& painter, const QRectF& circle, Mark mark, int number) {
  const bool is_filled = mark != Mark::kToDo;
  painter.setPen(is_filled ? QPen(Qt::NoPen) : QPen(colours().quiet, 1.3));
  painter.setBrush(!is_filled ? QBrush() : mark == Mark::kDone ? good_colour() : caution_colour());
  painter.drawEllipse(circle);
  painter.setPen(QPen(is_filled ? colours().base : colours().quiet, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  if (mark != Mark::kDone)
    return painter.drawText(circle, Qt::AlignCenter, mark == Mark::kToDo ? QString::number(number) : "!");
  const QPointF centre = circle.center();
  painter.drawPolyline(QPolygonF{centre + QPointF(-4, 0.3), centre + QPointF(-1.2, 3.2), centre + QPointF(4.2, -3)});
}

class SidebarDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    const QRectF box = QRectF(option.rect).adjusted(6, 1, -6, -1);
    const bool is_heading = index.flags() == Qt::NoItemFlags;
    const bool is_selected = option.state.testFlag(QStyle::State_Selected);
    if (is_selected || (!is_heading && option.state.testFlag(QStyle::State_MouseOver))) {
      painter->setPen(is_selected
                          ? QPen(option.state.testFlag(QStyle::State_HasFocus) ? colours().accent : colours().line)
                          : QPen(Qt::NoPen));
      painter->setBrush(is_selected ? colours().base : colours().stripe);
      painter->drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    }
    if (index.data(kStepNumberRole).isValid()) {
      paint_step(*painter, box, option.font, index);
    } else {
      painter->setFont(scaled_font(option.font, is_heading ? 0.85 : 1, is_selected));
      painter->setPen(is_heading ? colours().quiet : colours().text);
      put_text(*painter, box.adjusted(10, is_heading ? 12 : 0, 0, 0), index.data().toString());
    }
    painter->restore();
  }

 private:
  static void paint_step(QPainter& painter, const QRectF& box, const QFont& font, const QModelIndex& index) {
    painter.setFont(scaled_font(font, 1, true));
    draw_step_mark(painter, QRectF(box.left() + 8, box.center().y() - 10, 20, 20),
                   static_cast<Mark>(index.data(kStepMarkRole).toInt()), index.data(kStepNumberRole).toInt());
    const double line = painter.fontMetrics().height() + 2;
    const QRectF title(box.left() + 36, box.center().y() - line, box.width() - 38, line);
    painter.setPen(colours().text);
    put_text(painter, title, index.data().toString());
    painter.setFont(scaled_font(font, 0.89));
    painter.setPen(colours().quiet);
    put_text(painter, title.translated(0, line), index.data(kStepStatusRole).toString());
  }
};

}  // namespace

Navigator::Navigator() : list_(new QListWidget), stack_(new QStackedWidget), right_(new QVBoxLayout) {
  list_->setObjectName("navigation");
  list_->setAccessibleName(tr("Steps and tools"));
  list_->setItemDelegate(new SidebarDelegate(list_));
  list_->setMouseTracking(true);
  list_->setFixedWidth(fontMetrics().horizontalAdvance("1.60M · 60 kW · 24 h") + 44);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  stack_->setObjectName("pages");
  connect(list_, &QListWidget::currentRowChanged, stack_, &QStackedWidget::setCurrentIndex);

  right_->addWidget(stack_, 1);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(list_);
  layout->addLayout(right_, 1);
}

int Navigator::add_entry(const QString& title, QWidget* content, int height) {
  (new QListWidgetItem(title, list_))->setSizeHint({0, height});
  return stack_->addWidget(content);
}

void Navigator::add_page(const Tab& page) {
  places_[page.page] = {add_entry(page.title, page.widget, fontMetrics().height() + 14), page.widget};
}

void Navigator::add_step(Step step, const QString& title, const std::vector<Tab>& tabs) {
  QWidget* content = tabs.front().widget;
  if (tabs.size() > 1) {
    auto* book = new QTabWidget;
    book->setDocumentMode(true);
    book->setAccessibleName(title);
    for (const Tab& tab : tabs) book->addTab(tab.widget, tab.title);
    content = book;
  }
  const int row = step_rows_[step] = add_entry(title, content, 2 * fontMetrics().height() + 22);
  list_->item(row)->setData(kStepNumberRole, static_cast<int>(step) + 1);
  for (const Tab& tab : tabs) places_[tab.page] = {row, tab.widget};
}

QListWidgetItem* Navigator::add_heading(const QString& title) {
  QListWidgetItem* item = list_->item(add_entry(title, new QWidget, fontMetrics().height() + 20));
  item->setFlags(Qt::NoItemFlags);
  return item;
}

void Navigator::add_banner(QLayout* banner) { right_->insertLayout(right_->count() - 1, banner); }

void Navigator::show_page(Page page) {
  const auto [row, widget] = places_.at(page);
  if (auto* book = qobject_cast<QTabWidget*>(stack_->widget(row)); book != nullptr && book != widget)
    book->setCurrentWidget(widget);
  list_->setCurrentRow(row);
}

void Navigator::set_status(Step step, const StepStatus& status) {
  QListWidgetItem* item = list_->item(step_rows_.at(step));
  const QStringList marks{tr("To do"), tr("Done"), tr("Needs attention")};
  item->setData(kStepMarkRole, static_cast<int>(status.mark));
  item->setData(kStepStatusRole, status.text);
  item->setData(Qt::AccessibleDescriptionRole, marks.at(static_cast<int>(status.mark)) + ": " + status.text);
  item->setToolTip(item->data(Qt::AccessibleDescriptionRole).toString());
}

void Navigator::add_actions(QWidget* menu) {
  for (int row = 0; row < list_->count(); ++row) {
    const QListWidgetItem* item = list_->item(row);
    const int number = item->data(kStepNumberRole).toInt();
    menu->addAction(item->text(), QKeySequence(number > 0 ? QString("Ctrl+%1").arg(number) : QString()), this,
                    [this, row] { list_->setCurrentRow(row); })
        ->setSeparator(item->flags() == Qt::NoItemFlags);
  }
}

}  // namespace rackcast::ui
