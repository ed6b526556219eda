#pragma once

#include <QObject>
#include <functional>
#include <memory>

#include "simcore/planning/plan/plan.hpp"

class QUndoStack;

namespace rackcast::ui {

/// The plan that the window has open.
class PlanDocument : public QObject {
  Q_OBJECT

 public:
  using Edit = std::function<void(Plan&)>;

  /// A scratch document holds no plan. Forms whose values lie elsewhere tell of their edits through it.
  enum class Role : std::uint8_t { kPlan, kScratch };

  explicit PlanDocument(Role role = Role::kPlan);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// The built-in catalogue with the user's personal figures.
  [[nodiscard]] const Catalog& base() const { return base_; }
  /// That with the plan's own, as they last made sense.
  [[nodiscard]] const Catalog& catalog() const { return *catalog_; }
  /// Why the personal catalogue could not be read. Empty where it could.
  [[nodiscard]] const QString& base_problem() const { return base_problem_; }
  /// Saves these as the personal figures. Throws InputError.
  void set_personal(const std::vector<CatalogEntry>& entries);
  /// Empty for a plan that was never saved.
  [[nodiscard]] const QString& path() const { return path_; }
  [[nodiscard]] bool is_modified() const { return plan_ != saved_; }
  /// Why the plan could not be opened again as it stands, with the place and the fix. Empty for a sound plan.
  [[nodiscard]] const QString& problem() const { return problem_; }
  /// With its paths in full, for `rackcast` to read.
  [[nodiscard]] QByteArray text() const;

  [[nodiscard]] QUndoStack& history() { return *history_; }

  void open(Plan plan, const QString& path = {}, bool is_saved = true);
  /// For a value that its own widget already shows. Edits in a row from one `source` are undone as one.
  void edit(const Edit& change, const QObject* source = nullptr);
  /// For a change after which the forms must be built anew.
  void restructure(const Edit& change, const QObject* source = nullptr);
  /// Keeps its prices with it. Throws InputError, leaving the file as it was.
  void save(const QString& path);

 Q_SIGNALS:
  void changed();
  void restructured();
  void opened();
  void saved();

 private:
  class Step;

  void check();

  Role role_;
  QUndoStack* history_;
  std::optional<Plan> priced_;  // the prices that `catalog_` holds
  Catalog base_ = Catalog::built_in();
  std::shared_ptr<const Catalog> catalog_;
  QString base_problem_;
  Plan plan_;
  Plan saved_;
  QString path_;
  QString problem_;
};

}  // namespace rackcast::ui
