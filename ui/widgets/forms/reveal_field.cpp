#include "ui/widgets/forms/reveal_field.hpp"

#include <QAbstractButton>
#include <QCoreApplication>
#include <QFrame>
#include <QScrollArea>
#include <QTabBar>
#include <QTimer>
#include <algorithm>
#include <array>

#include "ui/widgets/forms/fold.hpp"
#include "ui/widgets/forms/plan_paths.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// The first entry that contains a path gives its page.
constexpr auto kPagesOfPaths = std::to_array<std::pair<const char*, Page>>({
    {"budget", Page::kLimits},
    {"budgets", Page::kLimits},
    {"targets", Page::kLimits},
    {"site.max_it_kw", Page::kLimits},
    {"site.max_racks", Page::kLimits},
    {"site", Page::kSite},
    {"failures", Page::kSite},
    {"workload.filler", Page::kScheduler},
    {"workload.classes", Page::kClasses},
    {"workload.class_rules", Page::kClasses},
    {"workload.fewer_gpus", Page::kClasses},
    {"workload", Page::kJobs},
    {"scheduler", Page::kScheduler},
    {"today", Page::kBacktest},
    {"services", Page::kServices},
    {"existing", Page::kHardware},
    {"candidates", Page::kCandidates},
    {"search", Page::kSearch},
    {"grant", Page::kDocuments},
    {"tender", Page::kDocuments},
    {"profile", Page::kCalibration},
    {"minimums", Page::kCalibration},
    {"catalog", Page::kCatalog},
    {"prices", Page::kCatalog},
});

/// Returns whether a widget is visible, or would be if the folds around it were open.
bool is_on_show(const QWidget* widget) {
  for (; !widget->isWindow(); widget = widget->parentWidget()) {
    if (widget->isHidden() && dynamic_cast<const Fold*>(widget->parentWidget()) == nullptr) return false;
  }
  return widget->isVisible();
}

/// Shows the widgets that a rebuild has just made, and lays them out.
void finish_layout() {
  QCoreApplication::sendPostedEvents(nullptr, QEvent::MetaCall);
  // Each pass carries a change of size one level further out.
  for (int pass = 0; pass < 4; ++pass) QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
}

/// Chooses the tab of the item that a path leads into, and opens the row that hides its key.
void open_items(QWidget* page, const std::string& path) {
  for (QTabBar* tabs : page->findChildren<QTabBar*>()) {
    const std::string list = tabs->property(kListPathProperty).toString().toStdString();
    for (int tab = 0; !list.empty() && tab < tabs->count(); ++tab) {
      if (is_within(path, item_path(list, static_cast<std::size_t>(tab)))) tabs->setCurrentIndex(tab);
    }
  }
  finish_layout();
  for (QAbstractButton* button : page->findChildren<QAbstractButton*>()) {
    const QStringList folded = button->property(kFoldedPathsProperty).toStringList();
    if (!std::ranges::any_of(folded, [&](const QString& key) { return is_within(path, key.toStdString()); })) continue;
    if (!is_on_show(button)) continue;
    button->setChecked(true);
    return finish_layout();
  }
}

QWidget* nearest_editor(QWidget* page, std::string path) {
  QList<QWidget*> editors = page->findChildren<QWidget*>();
  editors.removeIf([](const QWidget* widget) { return path_of(widget).empty() || !is_on_show(widget); });
  for (; !path.empty(); path = parent_path(path)) {
    auto found = std::ranges::find(editors, path, path_of);
    if (found == editors.end())
      found = std::ranges::find_if(editors, [&](const QWidget* widget) { return is_within(path_of(widget), path); });
    if (found != editors.end()) return *found;
  }
  return nullptr;
}

void focus_editor(QWidget* editor) {
  QList<QWidget*> parts = editor->findChildren<QWidget*>();
  parts.prepend(editor);
  const auto takes_keys = std::ranges::find_if(parts, [](const QWidget* part) {
    return (part->focusPolicy() & Qt::TabFocus) != 0 && part->isVisible() && part->isEnabled();
  });
  if (takes_keys != parts.end()) (*takes_keys)->setFocus(Qt::TabFocusReason);
  for (QWidget* outer = editor; outer != nullptr; outer = outer->parentWidget()) {
    if (auto* area = qobject_cast<QScrollArea*>(outer)) area->ensureWidgetVisible(editor, 0, 90);
  }
}

void highlight_editor(QWidget* editor) {
  constexpr int kHighlightMs = 2000;
  auto* ring = new QFrame(editor);
  ring->setObjectName("revealed");
  ring->setAttribute(Qt::WA_TransparentForMouseEvents);
  ring->setStyleSheet("border: 2px solid #e69f00; border-radius: 3px; background: rgba(230, 159, 0, 36);");
  ring->setGeometry(editor->rect());
  ring->show();
  QTimer::singleShot(kHighlightMs, ring, &QObject::deleteLater);
}

}  // namespace

Page page_of(const std::string& path) {
  const auto found = std::ranges::find_if(kPagesOfPaths, [&](const auto& row) { return is_within(path, row.first); });
  return found != kPagesOfPaths.end() ? found->second : Page::kMoney;
}

bool open_folds_around(QWidget* widget) {
  if (widget->isVisible() || !is_on_show(widget)) return widget->isVisible();
  for (QWidget* inner = widget; !inner->isWindow(); inner = inner->parentWidget()) {
    if (auto* fold = dynamic_cast<Fold*>(inner->parentWidget()); fold != nullptr && inner->isHidden()) fold->open();
  }
  finish_layout();
  return widget->isVisible();
}

bool reveal_field(QWidget* page, const std::string& path) {
  open_items(page, path);
  QWidget* editor = nearest_editor(page, path);
  if (editor == nullptr || !open_folds_around(editor)) return false;
  focus_editor(editor);
  highlight_editor(editor);
  // A form that has just been rebuilt restores its scroll position and focus when the event loop next runs.
  QTimer::singleShot(0, editor, [editor] { focus_editor(editor); });
  return true;
}

}  // namespace rackcast::ui
