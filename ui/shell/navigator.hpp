#pragma once

#include <QWidget>
#include <map>
#include <vector>

#include "ui/shell/pages.hpp"
#include "ui/shell/step_status.hpp"

class QListWidget;
class QListWidgetItem;
class QStackedWidget;
class QVBoxLayout;

namespace rackcast::ui {

/// Shows the sidebar of steps and tools, beside the page that is chosen in it.
class Navigator : public QWidget {
  Q_OBJECT

 public:
  struct Tab {
    Page page;
    QString title;
    QWidget* widget;
  };

  Navigator();

  /// Adds a page with a plain entry of its own.
  void add_page(const Tab& page);
  /// Adds a numbered entry with a status. A step with several pages shows them as tabs.
  void add_step(Step step, const QString& title, const std::vector<Tab>& tabs);
  /// Returns the entry, whose text may be changed.
  QListWidgetItem* add_heading(const QString& title);
  /// Puts a banner above every page.
  void add_banner(QLayout* banner);

  void show_page(Page page);
  void set_status(Step step, const StepStatus& status);
  [[nodiscard]] QWidget* widget_of(Page page) const { return places_.at(page).widget; }
  /// Adds an action for each entry to a menu. The steps have Ctrl+1 to Ctrl+5.
  void add_actions(QWidget* menu);

 private:
  struct Place {
    int row = 0;
    QWidget* widget = nullptr;
  };

  int add_entry(const QString& title, QWidget* content, int height);

  QListWidget* list_;
  QStackedWidget* stack_;
  QVBoxLayout* right_;
  std::map<Page, Place> places_;
  std::map<Step, int> step_rows_;
};

}  // namespace rackcast::ui
