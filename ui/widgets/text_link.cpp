#include "ui/widgets/text_link.hpp"

#include <QPainter>

#include "ui/widgets/drawing.hpp"
#include "ui/widgets/status_colours.hpp"

namespace rackcast::ui {
namespace {

class TextLink : public QPushButton {
 public:
  explicit TextLink(QString text) : QPushButton(text.replace("&", "&&")) {
    setCursor(Qt::PointingHandCursor);
    setAttribute(Qt::WA_Hover);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  }

  [[nodiscard]] QSize sizeHint() const override {
    return {fontMetrics().horizontalAdvance(shown_text()) + 4, fontMetrics().height() + 2};
  }
  [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint().boundedTo({40, QWIDGETSIZE_MAX}); }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    QFont face = font();
    face.setUnderline(underMouse() || hasFocus());
    painter.setFont(face);
    painter.setPen(isEnabled() ? link_colour() : colours().quiet);
    put_text(painter, rect(), shown_text());
  }

 private:
  [[nodiscard]] QString shown_text() const { return text().replace("&&", "&"); }
};

}  // namespace

QPushButton* text_link(const QString& text, const std::function<void()>& action) {
  auto* link = new TextLink(text);
  QObject::connect(link, &QPushButton::clicked, link, action);
  return link;
}

}  // namespace rackcast::ui
