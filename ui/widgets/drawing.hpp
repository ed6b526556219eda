#pragma once

#include <QPainter>
#include <QWidget>

namespace rackcast::ui {

/// A widget that can also paint itself into a file or a document.
class Drawing : public QWidget {
 public:
  virtual void paint(QPainter& painter) const = 0;

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    paint(painter);
  }
};

/// Paints a widget that is a Drawing with any painter, such as one for a document.
inline void paint_drawing(const QWidget& drawing, QPainter& painter) {
  dynamic_cast<const Drawing&>(drawing).paint(painter);
}

/// Draws one line of text, centred vertically in `box` and elided to its width.
inline void put_text(QPainter& painter, const QRectF& box, const QString& text,
                     Qt::Alignment alignment = Qt::AlignLeft) {
  painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter),
                   painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(box.width())));
}

}  // namespace rackcast::ui
