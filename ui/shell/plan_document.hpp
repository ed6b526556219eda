#pragma once

#include <QObject>
#include <functional>
#include <memory>

#include "simcore/planning/plan/plan.hpp"

class QUndoStack;

namespace rackcast::ui {

/// The plan that is open in the window, with its undo history and validation state.
class PlanDocument : public QObject {
  Q_OBJECT

 public:
  using Edit = std::function<void(Plan&)>;

  /// A scratch document has no plan, history or validation. It only signals edits, for forms that keep their values
  /// elsewhere.
  enum class Role : std::uint8_t { kPlan, kScratch };

  explicit PlanDocument(Role role = Role::kPlan);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// Returns the built-in catalogue with the user's personal overrides.
  [[nodiscard]] const Catalog& base() const { return base_; }
  /// Returns `base()` with the plan's own overrides, as of the last time that they were valid.
  [[nodiscard]] const Catalog& catalog() const { return *catalog_; }
  /// Returns the error from reading the personal catalogue, or an empty string.
  [[nodiscard]] const QString& base_problem() const { return base_problem_; }
  /// Changes the personal catalogue as it now is on disk, and applies the result. Throws InputError.
  void edit_personal(const std::function<void(std::vector<CatalogEntry>&)>& change);
  /// Returns the plan's file, or an empty string if it was never saved.
  [[nodiscard]] const QString& path() const { return path_; }
  [[nodiscard]] bool is_modified() const { return plan_ != saved_; }
  /// Returns the plan's validation error, with its place and fix, or an empty string if the plan is valid.
  [[nodiscard]] const QString& problem() const { return problem_; }
  /// Returns the plan as JSON with absolute paths, for passing to the `rackcast` command.
  [[nodiscard]] QByteArray text() const;

  [[nodiscard]] QUndoStack& history() { return *history_; }

  /// Replaces the plan and clears the undo history.
  void open(Plan plan, const QString& path = {}, bool is_saved = true);
  /// Applies an undoable change that its widget already shows. Consecutive edits from one `source` are one undo step.
  void edit(const Edit& change, const QObject* source = nullptr);
  /// Applies an undoable change after which the forms must be rebuilt, such as adding a candidate.
  void restructure(const Edit& change, const QObject* source = nullptr);
  /// Replaces the plan as one undoable step. Unlike an edit, it does not make the candidates' names follow their
  /// hardware.
  void replace(Plan plan, const QObject* source = nullptr);
  /// Saves the plan with a snapshot of the prices that it uses. Throws InputError, and then leaves the file unchanged.
  /// If another program has changed the plan's file, the first attempt throws and a second one overwrites it.
  void save(const QString& path);

 Q_SIGNALS:
  void changed();       ///< the plan was edited or replaced
  void restructured();  ///< forms must be rebuilt from the plan
  void opened();
  void saved();

 private:
  class Step;

  void record(Plan before, const QObject* source);
  void check();

  Role role_;
  QUndoStack* history_;
  std::optional<Plan> priced_;  // the overrides and prices that `catalog_` was built from
  Catalog base_ = Catalog::built_in();
  std::shared_ptr<const Catalog> catalog_;
  QString base_problem_;
  Plan plan_;
  Plan saved_;
  QString path_;
  std::optional<std::string> file_hash_;  ///< of the plan's file, when it was last opened or saved
  QString problem_;
};

}  // namespace rackcast::ui
