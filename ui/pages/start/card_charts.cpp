#include "ui/pages/start/card_charts.hpp"

#include <QPainter>
#include <QWidget>
#include <algorithm>

#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

class CardBars : public QWidget {
 public:
  CardBars(std::vector<CardBar> bars, double full) : bars_(std::move(bars)), full_(full) {
    QStringList readings;
    for (const CardBar& bar : bars_) {
      full_ = std::max(full_, bar.value);
      readings << bar.label + ": " + bar.reading;
    }
    setAccessibleName(readings.join(", "));
    setFixedHeight(static_cast<int>(bars_.size()) * row_height());
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    constexpr int kGap = 10;
    const int left = widest(&CardBar::label) + kGap;
    const int length = std::max(1, width() - left - widest(&CardBar::reading) - kGap);
    QPainter painter(this);
    QRect row(0, 0, width(), row_height());
    for (const CardBar& bar : bars_) {
      painter.setPen(colours().quiet);
      painter.drawText(row, Qt::AlignVCenter, bar.label);
      painter.setPen(colours().text);
      painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight, bar.reading);
      QRect track(left, row.center().y() - 4, length, 10);
      painter.fillRect(track, colours().panel);
      track.setWidth(full_ > 0 ? static_cast<int>(length * bar.value / full_) : 0);
      if (track.width() > 0) painter.fillRect(track, bar.is_muted ? baseline_colour() : colours().accent);
      row.translate(0, row_height());
    }
  }

 private:
  [[nodiscard]] int row_height() const { return fontMetrics().height() + 6; }
  [[nodiscard]] int widest(QString CardBar::* text) const {
    int most = 0;
    for (const CardBar& bar : bars_) most = std::max(most, fontMetrics().horizontalAdvance(bar.*text));
    return most;
  }

  std::vector<CardBar> bars_;
  double full_;
};

class CardSparkline : public QWidget {
 public:
  CardSparkline(std::vector<double> values, const QString& title) : values_(std::move(values)) {
    setAccessibleName(title);
    setMinimumHeight(4 * fontMetrics().height());
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setPen(colours().quiet);
    painter.drawText(rect(), Qt::AlignTop, accessibleName());
    const double most = values_.empty() ? 0 : std::ranges::max(values_);
    if (most <= 0) return;
    const QRectF plot = QRectF(rect()).adjusted(0, fontMetrics().height() + 4, 0, -1);
    const double step = plot.width() / static_cast<double>(std::max<std::size_t>(1, values_.size() - 1));
    QPolygonF line;
    for (const double value : values_)
      line << QPointF(step * static_cast<double>(line.size()), plot.bottom() - plot.height() * value / most);
    if (line.size() == 1) line << plot.topRight();
    QColor fill = colours().accent;
    fill.setAlpha(60);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawPolygon(QPolygonF(line) << plot.bottomRight() << plot.bottomLeft());
    painter.setPen(QPen(colours().accent, 1.2));
    painter.drawPolyline(line);
  }

 private:
  std::vector<double> values_;
};

}  // namespace

QWidget* card_bars(std::vector<CardBar> bars, double full) { return new CardBars(std::move(bars), full); }

QWidget* card_sparkline(std::vector<double> values, const QString& title) {
  return new CardSparkline(std::move(values), title);
}

}  // namespace rackcast::ui
