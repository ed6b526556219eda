#pragma once

#include <QSettings>

#include "ui/widgets/theme.hpp"

// The window's preferences and recent files, which persist between runs.
namespace rackcast::ui {

class Settings {
 public:
  [[nodiscard]] QStringList recent_plans() const { return store_.value("recent").toStringList(); }
  void add_recent_plan(const QString& path) {
    constexpr qsizetype kMost = 6;
    QStringList recent = recent_plans();
    recent.removeAll(path);
    store_.setValue("recent", (QStringList{path} + recent).mid(0, kMost));
  }

  [[nodiscard]] Appearance appearance() const {
    return static_cast<Appearance>(std::clamp(store_.value("appearance").toInt(), 0, 2));
  }
  void set_appearance(Appearance appearance) { store_.setValue("appearance", static_cast<int>(appearance)); }

  [[nodiscard]] bool compares_after_edits() const { return store_.value("compare_after_edits", true).toBool(); }
  void set_compares_after_edits(bool on) { store_.setValue("compare_after_edits", on); }

  [[nodiscard]] bool works_in_background() const { return store_.value("work_in_background", true).toBool(); }
  void set_works_in_background(bool on) { store_.setValue("work_in_background", on); }
  [[nodiscard]] QByteArray geometry() const { return store_.value("geometry").toByteArray(); }
  void set_geometry(const QByteArray& geometry) { store_.setValue("geometry", geometry); }

 private:
  QSettings store_{"rackcast", "desktop"};
};

}  // namespace rackcast::ui
