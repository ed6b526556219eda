#pragma once

#include <QApplication>
#include <QTemporaryDir>
#include <QTest>
#include <algorithm>
#include <array>
#include <functional>
#include <stdexcept>

#include "simcore/planning/results/result.hpp"
#include "ui/shell/main_window.hpp"
#include "ui/widgets/forms/reveal_field.hpp"

namespace rackcast::test {

/// An application whose settings, cache and unsaved work lie in a folder of its own. It is offscreen unless
/// QT_QPA_PLATFORM says otherwise.
class PrivateApplication {
 public:
  PrivateApplication();

 private:
  QTemporaryDir home_;
  int argc_ = 1;
  std::string name_ = "rackcast-desktop";
  std::array<char*, 2> argv_{name_.data(), nullptr};
  std::unique_ptr<QApplication> application_;
};

/// Works the real window as a user does. A step that finds nothing to work on throws.
struct Driver : PrivateApplication {
  Driver();

  /// The visible widget whose accessible name, object name or text this is. A fold that hides it is opened.
  template <typename Widget>
  Widget* find(const QString& name) {
    settle();
    std::vector<Widget*> hidden;
    for (Widget* widget : window.findChildren<Widget*>()) {
      const bool named =
          widget->accessibleName() == name || widget->objectName() == name || widget->property("text") == name;
      if (named && widget->isVisible()) return widget;
      if (named) hidden.push_back(widget);
    }
    const auto unfolded = std::ranges::find_if(hidden, ui::open_folds_around);
    return unfolded != hidden.end() ? *unfolded : nullptr;
  }
  template <typename Widget>
  Widget& await(const QString& name) {
    Widget* widget = nullptr;
    until([&] { return (widget = find<Widget>(name)) != nullptr; }, name);
    return *widget;
  }
  template <typename Box>
  void type(const QString& name, const QString& text) {
    auto& box = await<Box>(name);
    box.setFocus();
    box.selectAll();
    QTest::keyClick(&box, Qt::Key_Delete);
    QTest::keyClicks(&box, text);
  }

  static void settle();
  static void until(const std::function<bool()>& holds, const QString& what);
  std::string label(const QString& name);
  void go_to(const QString& page);
  void go_to_tab(const QString& title);
  void click(const QString& button);
  /// With the arrow keys.
  void choose(const QString& box, const QString& item);
  void press(const QKeySequence& keys);
  void trigger(const char* action);
  void drop(const QString& path, QWidget& onto);
  /// Has the next dialog answered with this path, or this button.
  void answer_with_file(const QString& path);
  void answer_with_button(const QString& text);
  /// Once they are of the plan as it stands.
  Comparison results();
  /// Calls `visit` with each page, and each tab of it, in view.
  void tour(const std::function<void(const QString& name)>& visit);

  ui::MainWindow window;

 private:
  /// Goes to the step that has this tab, and clicks it. Returns false if none has.
  bool click_tab(const QString& title);
};

}  // namespace rackcast::test
