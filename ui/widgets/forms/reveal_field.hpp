#pragma once

#include <string>

#include "ui/shell/pages.hpp"

class QWidget;

namespace rackcast::ui {

/// Returns the page that edits a plan path, such as "site.max_it_kw" or "candidates[2].nodes".
[[nodiscard]] Page page_of(const std::string& path);

/// Brings the editor of a plan path into view on a page that is shown, gives it the focus and briefly highlights it.
/// Without an exact one it takes the nearest. It opens folds, rows and tabs as needed. Returns false if the page has
/// nothing for the path's section.
bool reveal_field(QWidget* page, const std::string& path);

/// Opens the folds that hide a widget on a page that is shown. Returns whether the widget is then visible.
bool open_folds_around(QWidget* widget);

/// A tab bar with this property holds the path of a list, and has a tab for each of its items.
inline constexpr const char* kListPathProperty = "list_path";
/// A checkable button with this property holds the paths whose editors it shows.
inline constexpr const char* kFoldedPathsProperty = "folded_paths";

}  // namespace rackcast::ui
