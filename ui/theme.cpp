#include "ui/theme.hpp"

#include <QApplication>
#include <QLabel>
#include <QScrollArea>
#include <QScrollBar>
#include <QTimer>
#include <QVBoxLayout>
#include <array>

namespace rackcast::ui {

void apply_theme() {
  QApplication::setStyle("Fusion");
  QPalette palette(QColor("#f2f4f7"), QColor("#f7f8fa"));
  palette.setColor(QPalette::Base, Qt::white);
  palette.setColor(QPalette::AlternateBase, QColor("#f5f7fa"));
  palette.setColor(QPalette::Highlight, QColor("#0b66a8"));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::PlaceholderText, QColor("#6b7480"));
  QApplication::setPalette(palette);
  qApp->setStyleSheet(R"(
    QLabel[tone="1"] { color: #56606c; }
    QLabel[tone="2"] { font-weight: 600; font-size: 11pt; padding-top: 6px; qproperty-indent: 0; }
    QLabel[tone="3"] { background: #e8f2fa; border-left: 4px solid #0b66a8; padding: 8px 10px; }
    QLabel[tone="4"] { background: #fff5dd; border-left: 4px solid #e69f00; padding: 8px 10px; }
    QLabel[tone="5"] { background: #fdeae2; border-left: 4px solid #d55e00; padding: 8px 10px; }
    QListWidget#navigation { background: #e9edf2; border: none; outline: none; padding-top: 6px; }
    QListWidget#navigation::item { padding-left: 12px; border: none; }
    QListWidget#navigation::item:selected { background: #0b66a8; color: white; }
    QToolBar { border: none; border-bottom: 1px solid #d5dae1; padding: 4px; spacing: 4px; }
    QToolButton#primary { background: #0b66a8; color: white; border-radius: 3px; padding: 4px 14px; font-weight: 600; }
    QToolButton#primary:disabled { background: #a9bccb; }
    QTableView { border: 1px solid #d5dae1; }
    QTableView::item { padding: 0 5px; }
    QHeaderView::section { background: #e9edf2; border: none; padding: 4px 8px; font-weight: 600; }
  )");
}

QColor series_colour(std::size_t index) {
  static constexpr std::array kColours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
                                       "#d55e00", "#f0e442", "#555555", "#aaaaaa"};
  return {kColours.at(index % kColours.size())};
}

QLabel* make_label(const QString& text, Tone tone) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setProperty("tone", static_cast<int>(tone));
  label->setText(text);
  if (text.isEmpty()) label->hide();
  return label;
}

void show_text(QLabel* label, const QString& text) {
  label->setText(text);
  label->setHidden(text.isEmpty());
}

QString as_lines(const std::vector<std::string>& sentences, const QString& bullet) {
  QStringList lines;
  for (const std::string& sentence : sentences) lines << bullet + qt(sentence);
  return lines.join('\n');
}

void add_list(QVBoxLayout* column, const QString& heading, const std::vector<std::string>& items) {
  if (items.empty()) return;
  column->addWidget(make_label(heading, Tone::kHeading));
  column->addWidget(make_label(as_lines(items, "•  ")));
}

QScrollArea* make_scroll_area() {
  auto* area = new QScrollArea;
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  return area;
}

QVBoxLayout* refill(QScrollArea* area) {
  QScrollBar* bar = area->verticalScrollBar();
  QTimer::singleShot(0, bar, [bar, position = bar->value()] { bar->setValue(position); });
  if (QWidget* old = area->takeWidget()) old->deleteLater();  // one of its buttons may be what brought us here
  auto* content = new QWidget;
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins(14, 10, 14, 10);
  column->setSpacing(8);
  area->setWidget(content);
  return column;
}

}  // namespace rackcast::ui
