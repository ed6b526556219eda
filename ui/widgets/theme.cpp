#include "ui/widgets/theme.hpp"

#include <QApplication>
#include <QLabel>
#include <QPainter>
#include <QScrollArea>
#include <QScrollBar>
#include <QSvgRenderer>
#include <QTimer>
#include <QVBoxLayout>
#include <array>
#include <utility>

#include "resources/resources.hpp"
#include "ui/widgets/numbers.hpp"

namespace rackcast::ui {

namespace {

Colours light() {
  return {"#f7f8fa", "#ffffff", "#f5f7fa", "#e9edf2", "#d5dae1", "#1c2128",
          "#56606c", "#0b66a8", "#e8f2fa", "#fff5dd", "#fdeae2", "#a83a00"};
}

Colours dark() {
  return {"#1e2228", "#262b33", "#2b313a", "#313843", "#454d59", "#e6e9ee",
          "#a6afbb", "#1f74b8", "#22384b", "#453a1c", "#4a2b1e", "#ffab7a"};
}

Colours& current() {
  static Colours active = light();
  return active;
}

QPalette palette_of(const Colours& c) {
  QPalette palette(c.panel.lighter(104), c.window);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, c.text);
    palette.setColor(QPalette::Disabled, role, QColor("#868e99"));
  }
  palette.setColor(QPalette::Base, c.base);
  palette.setColor(QPalette::ToolTipBase, c.base);
  palette.setColor(QPalette::AlternateBase, c.stripe);
  palette.setColor(QPalette::Highlight, c.accent);
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::PlaceholderText, c.quiet);
  return palette;
}

class ShowWatcher : public QObject {
 public:
  ShowWatcher(QWidget* widget, std::function<void()> build)
      : QObject(widget), widget_(widget), build_(std::move(build)) {
    widget->installEventFilter(this);
  }

  void request() {
    pending_ = !widget_->isVisible();
    if (!pending_) build_();
  }
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::Show && std::exchange(pending_, false)) build_();
    return false;
  }

 private:
  QWidget* widget_;
  std::function<void()> build_;
  bool pending_ = false;
};

QString name_of(const QWidget* widget) {
  return widget->accessibleName().isEmpty() ? widget->property("text").toString() : widget->accessibleName();
}

}  // namespace

const Colours& colours() { return current(); }

void apply_theme(Appearance appearance) {
  static const bool system_is_dark = QApplication::palette().window().color().lightness() < 128;
  const bool is_dark = appearance == Appearance::kDark || (appearance == Appearance::kSystem && system_is_dark);
  const Colours& c = current() = is_dark ? dark() : light();
  QString sheet = R"(
    QLabel[tone="1"] { color: @quiet; }
    QLabel[tone="2"] { font-weight: 600; font-size: 11pt; padding-top: 6px; qproperty-indent: 0; }
    QLabel[tone="3"] { background: @card; border-left: 4px solid @accent; padding: 8px 10px; }
    QLabel[tone="4"] { background: @warning; border-left: 4px solid #e69f00; padding: 8px 10px; }
    QLabel[tone="5"] { background: @error; border-left: 4px solid #d55e00; padding: 8px 10px; }
    QLabel[tone="6"] { font-weight: 600; font-size: 14pt; padding-top: 2px; qproperty-indent: 0; }
    QLabel[tone="7"] { color: @fault; }
    QListWidget#navigation { background: @panel; border: none; outline: none; padding-top: 6px; }
    QListWidget#sections { background: @window; border: none; border-right: 1px solid @line; outline: none; padding-top: 8px; }
    QListWidget#sections::item { padding-left: 10px; color: @quiet; border-left: 3px solid transparent; }
    QListWidget#sections::item:selected { background: @card; color: @text; border-left-color: @accent; }
    QListWidget#sections::item:selected:focus { border-left-color: #e69f00; }
    QFrame#panel { background: @base; border: 1px solid @line; border-radius: 4px; }
    QLabel#panel_title, QLabel#panel_amount { font-weight: 600; }
    QLineEdit#what_if_value { border: 1px solid @line; border-radius: 3px; padding: 0 1px; background: @window; }
    QLineEdit#what_if_value:focus { border-color: @accent; background: @base; }
    QFrame#finding { background: @base; border: none; border-left: 3px solid @line; }
    QFrame#finding[severity="1"] { border-left-color: #e69f00; }
    QFrame#finding[severity="2"] { border-left-color: #d55e00; }
    QTableView#options { outline: none; }
    QTableView#options:focus { border-color: @accent; }
    QTableView#options::item { padding: 0 5px; }
    QToolBar { border: none; border-bottom: 1px solid @line; padding: 4px; spacing: 4px; }
    #primary { background: @accent; color: white; border: 2px solid @accent; border-radius: 3px; padding: 3px 14px; font-weight: 600; }
    #primary:focus { border-color: #e69f00; }
    #primary:disabled { background: @line; border-color: @line; color: @quiet; }
    QCheckBox::indicator:unchecked { border: 1px solid #868e99; background: @base; width: 11px; height: 11px; }
    QTabBar::tab { padding: 5px 11px; border-bottom: 2px solid @line; color: @quiet; }
    QTabBar::tab:selected { border-bottom-color: @accent; background: @card; color: @text; }
    QTabBar::tab:selected:focus { border-bottom-color: #e69f00; }
    QFrame#details { background: @stripe; border: 1px solid @line; border-left: 3px solid @accent; }
    QTableView { border: 1px solid @line; }
    QHeaderView::section { background: @panel; border: none; padding: 4px 8px; font-weight: 600; }
  )";
  for (const auto& [name, colour] : {std::pair{"@quiet", c.quiet},
                                     {"@card", c.card},
                                     {"@window", c.window},
                                     {"@text", c.text},
                                     {"@accent", c.accent},
                                     {"@warning", c.warning},
                                     {"@error", c.error},
                                     {"@fault", c.error_text},
                                     {"@panel", c.panel},
                                     {"@line", c.line},
                                     {"@stripe", c.stripe},
                                     {"@base", c.base}})
    sheet.replace(name, colour.name());
  qApp->setStyleSheet({});  // widgets under a style sheet would keep the old palette
  QApplication::setStyle("Fusion");
  QApplication::setPalette(palette_of(c));
  qApp->setStyleSheet(sheet);
}

QIcon application_icon() {
  QSvgRenderer drawing(QByteArray::fromStdString(std::string(resource("icons/rackcast.svg"))));
  QIcon icon;
  for (const int side : {16, 32, 64, 256}) {
    QPixmap picture(side, side);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    drawing.render(&painter);
    painter.end();
    icon.addPixmap(picture);
  }
  return icon;
}

QIcon swatch_of(const QColor& colour) {
  QPixmap swatch(12, 12);
  swatch.fill(colour);
  QIcon icon(swatch);
  icon.addPixmap(swatch, QIcon::Selected);
  return icon;
}

std::function<void()> when_shown(QWidget* widget, std::function<void()> build) {
  return [watcher = new ShowWatcher(widget, std::move(build))] { watcher->request(); };
}

QColor series_colour(std::size_t index) {
  static constexpr std::array kColours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
                                       "#d55e00", "#f0e442", "#767676", "#aaaaaa"};
  return {kColours.at(index % kColours.size())};
}

QColor baseline_colour() { return {"#7d8590"}; }

QColor candidate_colour(std::size_t index, bool baseline_is_first) {
  if (!baseline_is_first) return series_colour(index);
  return index == 0 ? baseline_colour() : series_colour(index - 1);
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
  for (const std::string& sentence : sentences) lines << bullet + for_window(qt(sentence));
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
  area->setAccessibleName(QObject::tr("Page"));
  return area;
}

QVBoxLayout* refill(QScrollArea* area) {
  QScrollBar* bar = area->verticalScrollBar();
  QTimer::singleShot(0, bar, [bar, position = bar->value()] { bar->setValue(position); });
  // Replace the content inside a permanent holder, because removing the area's own widget would restyle all of it.
  if (area->widget() == nullptr) {
    area->setWidget(new QWidget);
    (new QVBoxLayout(area->widget()))->setContentsMargins({});
  }
  QLayout* holder = area->widget()->layout();
  auto* content = new QWidget;
  if (const QWidget* focused = area->window()->focusWidget();
      focused != nullptr && focused != area && area->isAncestorOf(focused)) {
    QTimer::singleShot(0, content, [content, name = name_of(focused)] {
      for (QWidget* widget : content->findChildren<QWidget*>()) {
        if (name_of(widget) == name && (widget->focusPolicy() & Qt::TabFocus) != 0) return widget->setFocus();
      }
    });
  }
  if (const std::unique_ptr<QLayoutItem> old{holder->takeAt(0)}) {
    old->widget()->hide();
    old->widget()->deleteLater();  // this may be running in a slot of one of its buttons
  }
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins(14, 10, 14, 10);
  column->setSpacing(8);
  holder->addWidget(content);
  return column;
}

}  // namespace rackcast::ui
