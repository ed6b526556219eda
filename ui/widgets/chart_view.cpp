#include "ui/widgets/chart_view.hpp"

#include <QAbstractBarSeries>
#include <QBarCategoryAxis>
#include <QBarSet>
#include <QGridLayout>
#include <QMenu>
#include <QTimer>
#include <QToolButton>
#include <QToolTip>
#include <QValueAxis>
#include <QXYSeries>
#include <cmath>

#include "ui/widgets/chart_export.hpp"
#include "ui/widgets/theme.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast::ui {

ChartView::ChartView(QChart* chart) : QChartView(chart) {
  setRenderHint(QPainter::Antialiasing);
  setMinimumSize(340, 270);
  setMouseTracking(true);
  setAccessibleName(plain_label(chart->title()));
  if (const auto* axis = qobject_cast<QValueAxis*>(axis_of(chart, Qt::Horizontal));
      axis != nullptr && chart->property(kZoomable).toBool()) {
    full_range_ = {axis->min(), axis->max()};
    setRubberBand(HorizontalRubberBand);
  }
  build_menu();
  restyle();
}

void ChartView::build_menu() {
  menu_ = chart_menu_button(this, full_range_ ? tr("Zoom or save") : tr("Save"));
  QMenu* menu = menu_->menu();
  if (full_range_) {
    menu->addAction(tr("Zoom in\t+, or drag"), this, [this] { zoom(2); });
    menu->addAction(tr("Zoom out\t−"), this, [this] { zoom(0.5); });
    menu->addAction(tr("Show all\t0, or double click"), this, [this] { zoom(1e-9); });
    menu->addSeparator();
  }
  add_save_actions(menu, this, [this](const QString& path) { save(path); });
}

void ChartView::restyle() {
  const Colours& c = colours();
  chart()->setBackgroundBrush(c.base);
  chart()->setBackgroundPen(QPen(c.line));
  chart()->setTitleBrush(c.text);
  chart()->legend()->setLabelColor(c.text);
  for (QAbstractAxis* axis : chart()->axes()) {
    axis->setLabelsColor(c.quiet);
    axis->setTitleBrush(c.quiet);
    axis->setGridLineColor(c.panel);
    axis->setLinePenColor(c.line);
  }
  for (QAbstractSeries* series : chart()->series()) {
    if (auto* line = qobject_cast<QXYSeries*>(series); line != nullptr && line->property(kInk).toBool())
      line->setColor(c.text);
    if (auto* bars = qobject_cast<QAbstractBarSeries*>(series)) {
      for (QBarSet* set : bars->barSets()) set->setBorderColor(c.base);
    }
  }
}

void ChartView::zoom(double factor, double shift) {
  if (!full_range_) return;
  auto* axis = qobject_cast<QValueAxis*>(axis_of(chart(), Qt::Horizontal));
  const auto [first, last] = *full_range_;
  const double width = std::clamp((axis->max() - axis->min()) / factor, (last - first) / 200, last - first);
  const double from =
      std::clamp((axis->min() + axis->max() - width) / 2 + shift * width, first, std::max(first, last - width));
  axis->setRange(from, from + width);
  show_reading({});
}

std::string ChartView::csv() const {
  const auto cell = [](const QString& text) { return csv_cell(text.toStdString()); };
  const auto number = [](double value) { return QString::number(value, 'g', 10).toStdString(); };
  const QAbstractAxis* across = axis_of(chart(), Qt::Horizontal);
  const QAbstractAxis* up = axis_of(chart(), Qt::Vertical);
  const auto [names, values] = bar_axes(chart());
  std::string text = cell(tr("Series")) + ',' +
                     (names != nullptr ? cell(tr("Name")) + ',' + cell(title_of(values))
                                       : cell(title_of(across)) + ',' + cell(title_of(up))) +
                     '\n';
  for (QAbstractSeries* series : chart()->series()) {
    if (const auto* line = qobject_cast<QXYSeries*>(series)) {
      for (int point = 0; point < line->count(); ++point)
        text += cell(point_name(*line, point)) + ',' + number(value_on(across, line->at(point).x())) + ',' +
                number(height_of(*line, point, up, line->at(point).y())) + '\n';
    } else if (const auto* bars = qobject_cast<QAbstractBarSeries*>(series); bars != nullptr && names != nullptr) {
      for (const QBarSet* set : bars->barSets()) {
        for (int index = 0; index < set->count(); ++index)
          text += cell(plain_label(set->label())) + ',' + cell(category_name(*names, index)) + ',' +
                  number(set->at(index)) + '\n';
      }
    }
  }
  return text;
}

void ChartView::save(const QString& path) {
  const QRectF area = chart()->geometry();
  const auto draw = [&](QPainter& painter) { scene()->render(&painter, QRectF(QPointF(), area.size()), area); };
  save_chart(*this, {area.size(), draw, csv()}, path);
}

ChartView::Mark ChartView::mark_near(const QPoint& point) const {
  const QPointF at = chart()->mapFromScene(mapToScene(point));
  double nearest = 16;  // pixels
  Mark mark;
  for (QAbstractSeries* series : chart()->series()) {
    const auto* marks = qobject_cast<QXYSeries*>(series);
    const bool has_marks =
        series->type() == QAbstractSeries::SeriesTypeScatter || series->property(kPointNames).isValid();
    if (marks == nullptr || !has_marks) continue;
    for (int index = 0; index < marks->count(); ++index) {
      const QPointF position = chart()->mapToPosition(marks->at(index), series);
      const double distance = QLineF(at, position).length();
      if (distance >= nearest || !chart()->plotArea().adjusted(-1, -1, 1, 1).contains(position)) continue;
      nearest = distance;
      mark = {marks, index};
    }
  }
  return mark;
}

ChartReading ChartView::reading_at(const QPoint& point) const {
  const auto [series, index] = mark_near(point);
  return series != nullptr && bar_axes(chart()).first == nullptr
             ? read_point(chart(), *series, index)
             : read_across(chart(), chart()->mapFromScene(mapToScene(point)));
}

QString ChartView::describe(const QPoint& point) const { return reading_at(point).text(); }

void ChartView::show_reading(ChartReading reading) {
  if (reading.guide != hovered_.guide) viewport()->update();
  hovered_ = std::move(reading);
}

void ChartView::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
  const QRectF guide = hovered_.guide.translated(chart()->pos());
  if (guide.isNull()) return;
  QColor shade = colours().text;
  shade.setAlphaF(0.07F);
  painter->setPen(QPen(colours().quiet, 1));
  guide.width() > 0 ? painter->fillRect(guide, shade) : painter->drawLine(guide.topLeft(), guide.bottomLeft());
  painter->setPen(QPen(colours().base, 1.5));
  for (const ChartReading::Row& row : hovered_.rows) {
    painter->setBrush(row.colour);
    if (row.dot) painter->drawEllipse(chart()->mapToScene(*row.dot), 4.5, 4.5);
  }
}

void ChartView::leaveEvent(QEvent* event) {
  show_reading({});
  QChartView::leaveEvent(event);
}

void ChartView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) restyle();
  QChartView::changeEvent(event);
}

void ChartView::resizeEvent(QResizeEvent* event) {
  QChartView::resizeEvent(event);
  show_reading({});
  if (auto* names = qobject_cast<QBarCategoryAxis*>(axis_of(chart(), Qt::Horizontal))) {
    int widest = 0;
    for (const QString& name : names->categories())
      widest = std::max(widest, fontMetrics().horizontalAdvance(plain_label(name)));
    const double room = width() - 90 -
                        (chart()->legend()->isVisible() && chart()->legend()->alignment() == Qt::AlignRight
                             ? chart()->legend()->effectiveSizeHint(Qt::PreferredSize).width()
                             : 0);
    names->setLabelsAngle(names->count() * (widest + 8) > room ? -40 : 0);
  }
  menu_->adjustSize();
  menu_->move(width() - menu_->width() - 3, 3);
}

void ChartView::keyPressEvent(QKeyEvent* event) {
  switch (full_range_ ? event->key() : 0) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: return zoom(2);
    case Qt::Key_Minus: return zoom(0.5);
    case Qt::Key_0: return zoom(1e-9);
    case Qt::Key_Left: return zoom(1, -0.25);
    case Qt::Key_Right: return zoom(1, 0.25);
    default: event->ignore();
  }
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
  QChartView::mouseMoveEvent(event);
  show_reading(reading_at(event->pos()));
  QToolTip::showText(event->globalPosition().toPoint(), hovered_.html(), this);
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;  // Qt's right click would zoom out without limit
  QChartView::mouseReleaseEvent(event);
  zoom(1);
  const Mark mark = mark_near(event->pos());
  const QVariant chosen =
      mark.series == nullptr ? QVariant() : mark.series->property(kPointIndices).toList().value(mark.index);
  if (chosen.isValid()) Q_EMIT mark_chosen(chosen.toUInt());
}

void ChartView::mouseDoubleClickEvent(QMouseEvent* /*event*/) { zoom(1e-9); }

void ChartView::contextMenuEvent(QContextMenuEvent* event) { menu_->menu()->popup(event->globalPos()); }

void add_chart_soon(QGridLayout* grid, const std::function<QChart*()>& build, int height, int columns) {
  constexpr int kGapMs = 40;
  const int place = grid->count();
  auto* holder = new QWidget;
  holder->setFixedHeight(height);
  grid->addWidget(holder, place / columns, place % columns);
  grid->setColumnStretch(place % columns, 1);
  // Each chart starts the next one's timer. Otherwise overdue timers would all fire in one event loop iteration.
  auto* timer = new QTimer(holder);
  timer->setSingleShot(true);
  timer->setInterval(kGapMs);
  QObject::connect(timer, &QTimer::timeout, holder, [holder, build, grid, place] {
    auto* layout = new QHBoxLayout(holder);
    layout->setContentsMargins({});
    auto* view = new ChartView(build());
    view->setMinimumWidth(240);
    layout->addWidget(view);
    if (QLayoutItem* next = grid->itemAt(place + 1)) next->widget()->findChild<QTimer*>()->start();
  });
  if (place == 0) timer->start();
}

}  // namespace rackcast::ui
