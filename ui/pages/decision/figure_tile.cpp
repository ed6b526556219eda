#include "ui/pages/decision/figure_tile.hpp"

#include <QPainter>
#include <QRegularExpression>
#include <algorithm>

#include "ui/widgets/drawing.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/status_colours.hpp"

namespace rackcast::ui {

FigureTile::FigureTile() {
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  setAttribute(Qt::WA_Hover);
}

void FigureTile::show_figure(const KeyFigure& figure, const std::string& pinned) {
  figure_ = figure;
  static const QRegularExpression currency("^[A-Z]{3} ");
  pinned_ =
      pinned.empty() || pinned == figure.value ? QString() : tr("was %1").arg(localized(qt(pinned).remove(currency)));
  const bool can_explain = !figure.figure.empty();
  setAccessibleName(qt(figure.title));
  setAccessibleDescription(localized(qt(figure.value + ", " + figure.note)));
  setToolTip(accessibleDescription() + (can_explain ? '\n' + tr("Click to see where it comes from.") : QString()));
  setCursor(can_explain ? Qt::PointingHandCursor : Qt::ArrowCursor);
  setFocusPolicy(can_explain ? Qt::TabFocus : Qt::NoFocus);
  update();
}

void FigureTile::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const bool is_lit = hasFocus() || (underMouse() && !figure_.figure.empty());
  painter.setPen(is_lit ? colours().accent : colours().line);
  painter.setBrush(colours().base);
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);

  const double line = fontMetrics().height();
  const QRectF title(10, 6, width() - 18, line);
  const bool is_bad = figure_.state == KeyFigure::State::kBad;
  painter.setPen(colours().quiet);
  put_text(painter, title, qt(figure_.title));
  painter.setFont(scaled_font(font(), 0.92));
  put_text(painter, title.translated(0, 3 * line + 2), localized(qt(figure_.note)));

  const QRectF middle(title.left(), title.bottom() + 1, title.width(), 2 * line);
  const QString value = localized(qt(figure_.value));
  const QFont large = scaled_font(font(), pinned_.isEmpty() ? 1.7 : 1.4, true);
  put_text(painter, middle.adjusted(QFontMetrics(large).horizontalAdvance(value) + 6, 5, 0, 0), pinned_);
  painter.setFont(large);
  painter.setPen(is_bad                                     ? colours().error_text
                 : figure_.state == KeyFigure::State::kGood ? good_colour()
                                                            : colours().text);
  put_text(painter, middle, value);

  if (!figure_.share_of_limit) return;
  QRectF gauge(title.left(), height() - 9, width() - 20, 3);
  painter.fillRect(gauge, colours().panel);
  gauge.setWidth(gauge.width() * std::min(1.0, *figure_.share_of_limit));
  painter.fillRect(gauge, is_bad ? colours().error_text : link_colour());
}

}  // namespace rackcast::ui
