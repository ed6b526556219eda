#pragma once

#include <QObject>
#include <functional>

#include "simcore/planning/plan.hpp"

namespace rackcast::ui {

/// The plan that the window has open.
class PlanDocument : public QObject {
  Q_OBJECT

 public:
  using Edit = std::function<void(Plan&)>;

  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// Empty for a plan that was never saved.
  [[nodiscard]] const QString& path() const { return path_; }
  [[nodiscard]] bool is_modified() const { return plan_ != saved_; }
  /// Why the plan could not be opened again as it stands, with the place and the fix. Empty for a sound plan.
  [[nodiscard]] const QString& problem() const { return problem_; }
  /// With its paths in full, for `rackcast` to read.
  [[nodiscard]] QByteArray text() const;

  void open(Plan plan, const QString& path = {});
  /// For a value that its own widget already shows.
  void edit(const Edit& change);
  /// For a change after which the forms must be built anew.
  void restructure(const Edit& change);
  /// Throws InputError, leaving the file as it was.
  void save(const QString& path);

 Q_SIGNALS:
  void changed();
  void restructured();
  void opened();
  void saved();

 private:
  Plan plan_;
  Plan saved_;
  QString path_;
  QString problem_;
};

}  // namespace rackcast::ui
