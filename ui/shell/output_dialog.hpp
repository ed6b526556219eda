#pragma once

#include <QStringList>
#include <filesystem>
#include <vector>

class QWidget;

// Keeps the window's exports from overwriting the open plan, a file that it reads, or the personal catalogue.
namespace rackcast::ui {

/// Returns whether `path` may be written. If it is an input of the plan that is open in `parent`'s window, or one of
/// `more_inputs`, tells the user and returns false.
[[nodiscard]] bool may_export_to(QWidget* parent, const QString& path,
                                 const std::vector<std::filesystem::path>& more_inputs = {});

/// Asks for the name of a file to write. A new file's name gets the extension of `suggested_name` if it has none, or
/// none of `required_extensions` where those are given. If another file has that longer name, the user is asked
/// before it is replaced. Returns an empty string if the user cancels.
[[nodiscard]] QString choose_save_name(QWidget* parent, const QString& title, const QString& suggested_name,
                                       const QString& filter = {}, const QStringList& required_extensions = {});

/// Works as `choose_save_name`. Returns an empty string also if `may_export_to` refuses the file.
[[nodiscard]] QString choose_output_file(QWidget* parent, const QString& title, const QString& suggested_name,
                                         const QString& filter = {});

}  // namespace rackcast::ui
