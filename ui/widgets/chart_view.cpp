#include "ui/widgets/chart_view.hpp"

#include <QAbstractBarSeries>
#include <QBarCategoryAxis>
#include <QBarSet>
#include <QGridLayout>
#include <QLocale>
#include <QMenu>
#include <QTextDocumentFragment>
#include <QTimer>
#include <QToolButton>
#include <QValueAxis>
#include <QXYSeries>
#include <cmath>

#include "ui/widgets/chart_export.hpp"
#include "ui/widgets/theme.hpp"
#include "workloads/trace_export.hpp"

namespace rackcast::ui {
namespace {

QString plain(const QString& html) { return QTextDocumentFragment::fromHtml(html).toPlainText().remove(QChar(0x200b)); }

QAbstractAxis* axis_of(const QChart* chart, Qt::Orientation side) { return chart->axes(side).value(0); }

QString title_of(const QAbstractAxis* axis) {
  const QVariant for_data = axis->property(kLogarithmic);
  return plain(for_data.isValid() ? for_data.toString() : axis->titleText());
}

double value_on(const QAbstractAxis* axis, double plotted) {
  return axis->property(kLogarithmic).isValid() ? std::pow(10, plotted) : plotted;
}

/// Returns a bar chart's category axis and value axis. The first is null for other charts.
std::pair<QBarCategoryAxis*, QAbstractAxis*> bar_axes(const QChart* chart) {
  auto* across = qobject_cast<QBarCategoryAxis*>(axis_of(chart, Qt::Horizontal));
  if (across != nullptr) return {across, axis_of(chart, Qt::Vertical)};
  return {qobject_cast<QBarCategoryAxis*>(axis_of(chart, Qt::Vertical)), axis_of(chart, Qt::Horizontal)};
}

QString name_of(const QXYSeries& series, qsizetype point) {
  return series.property(kPointNames).toStringList().value(point, plain(series.name()));
}

double height_of(const QXYSeries& series, qsizetype point, const QAbstractAxis* axis, double plotted) {
  return series.property(kPointReadings).toList().value(point, value_on(axis, plotted)).toDouble();
}

QString reading(const QString& title, double value) {
  if (std::isinf(value)) return title + ": " + QObject::tr("unbounded");
  return title + ": " +
         (std::abs(value) < 1000 ? QLocale().toString(value, 'g', 3) : QLocale().toString(value, 'f', 0));
}

}  // namespace

ChartView::ChartView(QChart* chart) : QChartView(chart) {
  setRenderHint(QPainter::Antialiasing);
  setMinimumSize(340, 270);
  setMouseTracking(true);
  setAccessibleName(plain(chart->title()));
  if (const auto* axis = qobject_cast<QValueAxis*>(axis_of(chart, Qt::Horizontal));
      axis != nullptr && chart->property(kZoomable).toBool()) {
    full_range_ = {axis->min(), axis->max()};
    setRubberBand(HorizontalRubberBand);
  }
  for (QAbstractSeries* series : chart->series()) {
    auto* bars = qobject_cast<QAbstractBarSeries*>(series);
    if (bars == nullptr) continue;
    connect(bars, &QAbstractBarSeries::hovered, this, [this](bool over, int index, QBarSet* set) {
      const auto [names, values] = bar_axes(this->chart());
      show_tip(
          over ? plain(names->at(index)) + '\n' + plain(set->label()) + '\n' + reading(title_of(values), set->at(index))
               : "",
          this, QCursor::pos());
    });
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
        text += cell(name_of(*line, point)) + ',' + number(value_on(across, line->at(point).x())) + ',' +
                number(height_of(*line, point, up, line->at(point).y())) + '\n';
    } else if (const auto* bars = qobject_cast<QAbstractBarSeries*>(series); bars != nullptr && names != nullptr) {
      const QStringList full_names = names->property("names").toStringList();  // the axis labels may be elided
      for (const QBarSet* set : bars->barSets()) {
        for (int index = 0; index < set->count(); ++index)
          text += cell(plain(set->label())) + ',' + cell(full_names.value(index, plain(names->at(index)))) + ',' +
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
  double nearest = 24;  // pixels
  Mark mark;
  for (QAbstractSeries* series : chart()->series()) {
    const auto* line = qobject_cast<QXYSeries*>(series);
    if (line == nullptr || !chart()->plotArea().contains(at)) continue;
    QList<QPointF> points = line->points();
    // A straight line has only its two end points, so add the point under the cursor.
    if (const QLineF whole(points.value(0), points.value(1));
        points.size() == 2 && !series->property(kPointNames).isValid() && !line->pointsVisible() && whole.dx() != 0 &&
        series->type() == QAbstractSeries::SeriesTypeLine)
      points.append(
          whole.pointAt(std::clamp((chart()->mapToValue(at, series).x() - whole.x1()) / whole.dx(), 0.0, 1.0)));
    for (qsizetype index = 0; index < points.size(); ++index) {
      const double distance = QLineF(at, chart()->mapToPosition(points[index], series)).length();
      if (distance >= nearest) continue;
      nearest = distance;
      mark = {line, index, points[index]};
    }
  }
  return mark;
}

QString ChartView::describe(const QPoint& point) const {
  const auto [series, index, value] = mark_near(point);
  if (series == nullptr) return {};
  QString text = name_of(*series, std::min<qsizetype>(index, series->count() - 1));
  for (const auto& [side, plotted] : {std::pair{Qt::Horizontal, value.x()}, {Qt::Vertical, value.y()}}) {
    const QAbstractAxis* axis = axis_of(chart(), side);
    if (!title_of(axis).isEmpty())
      text += '\n' + reading(title_of(axis),
                             side == Qt::Vertical ? height_of(*series, index, axis, plotted) : value_on(axis, plotted));
  }
  return text.trimmed();
}

void ChartView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) restyle();
  QChartView::changeEvent(event);
}

void ChartView::resizeEvent(QResizeEvent* event) {
  QChartView::resizeEvent(event);
  if (auto* names = qobject_cast<QBarCategoryAxis*>(axis_of(chart(), Qt::Horizontal))) {
    int widest = 0;
    for (const QString& name : names->categories())
      widest = std::max(widest, fontMetrics().horizontalAdvance(plain(name)));
    const double room =
        width() - 90 -
        (chart()->legend()->isVisible() ? chart()->legend()->effectiveSizeHint(Qt::PreferredSize).width() : 0);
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
  if (bar_axes(chart()).first == nullptr) show_tip(describe(event->pos()), this, QCursor::pos());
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
