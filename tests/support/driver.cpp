#include "tests/support/driver.hpp"

#include <QAbstractButton>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QMimeData>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>
#include <QWindow>

#include "ui/pages/decision/live_result.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::test {
namespace {

template <typename Dialog>
void on_next(QObject* owner, const std::function<void(Dialog&)>& answer) {
  auto* timer = new QTimer(owner);
  QObject::connect(timer, &QTimer::timeout, owner, [timer, answer] {
    auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget());
    if (dialog == nullptr) return;
    timer->stop();
    answer(*dialog);
  });
  timer->start(20);
}

/// Clicks the item with that text. Returns false if the list has none.
bool click_item(QListWidget& list, const QString& text) {
  const auto items = list.findItems(text, Qt::MatchExactly);
  if (!items.empty())
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(items.front()).center());
  return !items.empty();
}

}  // namespace

PrivateApplication::PrivateApplication() {
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"})
    qputenv(name, home_.path().toUtf8());
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  application_ = std::make_unique<QApplication>(argc_, argv_.data());
  QLocale::setDefault(QLocale(qEnvironmentVariable("RACKCAST_TEST_LOCALE", "en_GB")));
  ui::apply_theme(ui::Appearance::kLight);
}

Driver::Driver() {
  window.resize(1366, 700);  // what a title bar and a panel leave of 1366 x 768
  window.results().set_works_in_background(false);
  window.show();
  window.activateWindow();
}

void Driver::settle() {
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  QCoreApplication::processEvents();
}

void Driver::until(const std::function<bool()>& holds, const QString& what) {
  if (!QTest::qWaitFor(holds, 120'000)) throw std::runtime_error("waited in vain for " + what.toStdString());
}

std::string Driver::label(const QString& name) { return await<QLabel>(name).text().toStdString(); }

void Driver::go_to(const QString& page) {
  if (!click_item(await<QListWidget>("navigation"), page)) go_to_tab(page);
}

void Driver::go_to_tab(const QString& title) {
  if (click_tab(title)) return;
  auto& sections = *window.findChild<QListWidget*>("sections");
  if (sections.findItems(title, Qt::MatchExactly).empty())
    throw std::runtime_error("no page or tab " + title.toStdString());
  if (!sections.isVisible()) click_tab("Details");
  click_item(sections, title);
}

bool Driver::click_tab(const QString& title) {
  settle();
  const auto go_to_step_of = [this](const QWidget* widget) {
    const auto& pages = *window.findChild<QStackedWidget*>("pages");
    auto& list = await<QListWidget>("navigation");
    for (int row = 0; row < pages.count(); ++row) {
      if (row != pages.currentIndex() && pages.widget(row)->isAncestorOf(widget))
        click_item(list, list.item(row)->text());
    }
    settle();
  };
  QList<QTabBar*> bars = window.findChildren<QTabBar*>();
  std::ranges::stable_partition(bars, &QTabBar::isVisible);
  for (QTabBar* bar : bars) {
    for (int tab = 0; tab < bar->count(); ++tab) {
      if (bar->tabText(tab) != title) continue;
      go_to_step_of(bar);
      QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
      return true;
    }
  }
  return false;
}

void Driver::click(const QString& button) {
  auto& found = await<QAbstractButton>(button);
  QTest::mouseClick(&found, Qt::LeftButton, {}, {8, found.height() / 2});
}

void Driver::choose(const QString& box, const QString& item) {
  auto& list = await<QComboBox>(box);
  const int row = list.findText(item);
  if (row < 0) throw std::runtime_error("no choice " + item.toStdString());
  list.showPopup();
  QTest::keyClick(list.view(), Qt::Key_Home);
  for (int step = 0; step < row; ++step) QTest::keyClick(list.view(), Qt::Key_Down);
  QTest::keyClick(list.view(), Qt::Key_Return);
}

void Driver::press(const QKeySequence& keys) {
  window.activateWindow();
  until([this] { return window.isActiveWindow(); }, "the keyboard");
  QTest::keySequence(&window, keys);
  settle();
}

void Driver::trigger(const char* action) { window.findChild<QAction*>(action)->trigger(); }

void Driver::drop(const QString& path, QWidget& onto) {
  QMimeData files;
  files.setUrls({QUrl::fromLocalFile(path)});
  const QPoint at = onto.mapTo(&window, onto.rect().center());
  QDragEnterEvent enter(at, Qt::CopyAction, &files, Qt::LeftButton, {});
  QDropEvent let_go(at, Qt::CopyAction, &files, Qt::LeftButton, {});
  QCoreApplication::sendEvent(window.windowHandle(), &enter);
  QCoreApplication::sendEvent(window.windowHandle(), &let_go);
  settle();
}

void Driver::answer_with_file(const QString& path) {
  on_next<QFileDialog>(&window, [path](QFileDialog& dialog) {
    auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
    name->setText(path);
    QTest::keyClick(name, Qt::Key_Return);
  });
}

void Driver::answer_with_button(const QString& text) {
  on_next<QMessageBox>(&window, [text](QMessageBox& box) {
    for (QAbstractButton* button : box.buttons()) {
      if (button->text().remove('&') == text) QTest::mouseClick(button, Qt::LeftButton);
    }
  });
}

Comparison Driver::results() {
  ui::LiveResult& page = window.results();
  until([&] { return page.is_fresh() && !page.runner().is_running(); }, "results");
  return page.comparison().value_or(Comparison{});
}

void Driver::tour(const std::function<void(const QString& name)>& visit) {
  auto& pages = await<QListWidget>("navigation");
  for (int row = 0; row < pages.count(); ++row) {
    if (pages.item(row)->flags() == Qt::NoItemFlags) continue;
    const QString page = pages.item(row)->text();
    go_to(page);
    settle();
    auto tabs = window.findChildren<QTabWidget*>();
    tabs.removeIf([](const QTabWidget* widget) { return !widget->isVisible(); });
    if (tabs.empty()) visit(page);
    for (int tab = 0; !tabs.empty() && tab < tabs.front()->count(); ++tab) {
      if (!tabs.front()->isTabVisible(tab)) continue;
      go_to_tab(tabs.front()->tabText(tab));
      auto* sections = find<QListWidget>("sections");
      if (sections == nullptr) visit(page + ", " + tabs.front()->tabText(tab));
      for (int section = 0; sections != nullptr && section < sections->count(); ++section) {
        if (sections->item(section)->isHidden()) continue;
        click_item(*sections, sections->item(section)->text());
        visit(page + ", " + sections->item(section)->text());
      }
    }
  }
}

}  // namespace rackcast::test
