#include "ui/widgets/chart_export.hpp"

#include <QBuffer>
#include <QMenu>
#include <QMessageBox>
#include <QPainter>
#include <QSvgGenerator>
#include <QToolButton>
#include <QToolTip>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/input_error.hpp"
#include "ui/shell/output_dialog.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

QToolButton* chart_menu_button(QWidget* chart, const QString& text) {
  auto* button = new QToolButton(chart);
  button->setText(text);
  button->setAccessibleName(QObject::tr("Actions for %1").arg(chart->accessibleName()));
  button->setAutoRaise(true);
  button->setPopupMode(QToolButton::InstantPopup);
  button->setStyleSheet("QToolButton { font-size: 8pt; } QToolButton::menu-indicator { image: none; }");
  button->setMenu(new QMenu(button));
  return button;
}

void add_save_actions(QMenu* menu, QWidget* chart, const std::function<void(const QString& path)>& save) {
  for (const auto& [label, ending] : {std::pair{QObject::tr("Save as PNG…"), ".png"},
                                      {QObject::tr("Save as SVG…"), ".svg"},
                                      {QObject::tr("Save the data as CSV…"), ".csv"}}) {
    menu->addAction(label, chart, [chart, save, suffix = QString(ending)] {
      const QString path =
          choose_output_file(chart->window(), QObject::tr("Save the chart"), "chart" + suffix, '*' + suffix);
      if (path.isEmpty()) return;
      try {
        if (!path.endsWith(suffix, Qt::CaseInsensitive))
          throw InputError(path.toStdString(), QObject::tr("the file name must end in %1.").arg(suffix).toStdString());
        save(path);
      } catch (const InputError& error) {
        QMessageBox box(QMessageBox::Warning, QObject::tr("Not saved"), error.what(), QMessageBox::Ok, chart->window());
        box.setTextFormat(Qt::PlainText);
        box.exec();
      }
    });
  }
}

void save_chart(const QWidget& chart, const ChartExport& content, const QString& path) {
  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  const auto draw = [&](QPaintDevice& device, double scale) {
    QPainter painter(&device);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(scale, scale);
    content.paint(painter);
  };
  if (path.endsWith(".csv", Qt::CaseInsensitive)) {
    bytes.write("\xef\xbb\xbf" + QByteArray::fromStdString(content.csv));  // the mark makes Excel read UTF-8
  } else if (path.endsWith(".svg", Qt::CaseInsensitive)) {
    QSvgGenerator drawing;
    drawing.setOutputDevice(&bytes);
    drawing.setResolution(chart.logicalDpiX());
    drawing.setSize(content.size.toSize());
    drawing.setViewBox(QRectF(QPointF(), content.size));
    drawing.setTitle(chart.accessibleName().toHtmlEscaped());
    draw(drawing, 1);
  } else {
    QImage image(content.size.toSize() * 2, QImage::Format_RGB32);
    image.fill(colours().base);
    draw(image, 2);
    image.save(&bytes, "PNG");
  }
  write_file(path.toStdString(), bytes.data().toStdString());
}

void show_tip(const QString& text, QWidget* over, const QPoint& position) {
  QToolTip::showText(position, text.isEmpty() ? text : "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>",
                     over);
}

}  // namespace rackcast::ui
