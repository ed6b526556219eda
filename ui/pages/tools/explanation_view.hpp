#pragma once

#include <QWidget>

#include "simcore/reports/explain.hpp"
#include "ui/shell/plan_document.hpp"

class QLabel;
class QLineEdit;
class QScrollArea;

namespace rackcast::ui {

/// Says where a figure of a comparison comes from, and lets the user replace each of its inputs with their own.
class ExplanationView : public QWidget {
  Q_OBJECT

 public:
  explicit ExplanationView(PlanDocument& document);

  /// Explains a figure, and shows the view. `figure` is a key for `explain`, and `label` is what the user clicked.
  void show_figure(const Comparison& with_baseline_first, std::size_t candidate, const std::string& figure,
                   const QString& label);
  /// Goes on with the same figure of the same candidate in newer results. Closes if they lack that candidate.
  void update_comparison(const Comparison& with_baseline_first);

 Q_SIGNALS:
  void closed();  ///< the view has hidden itself
  /// The user wants to change an input that is no single number. `path` is its key in the plan.
  void field_wanted(const std::string& path);

 private:
  [[nodiscard]] QWidget* build_editor();
  void show_inputs();
  void choose_input(std::size_t row);
  void use_typed_figure();
  void dismiss();

  PlanDocument& document_;
  Comparison comparison_;
  std::size_t candidate_ = 0;
  std::string figure_;
  QString label_;
  Explanation explanation_;
  std::string edited_key_;
  QLabel* heading_;
  QLabel* question_;
  QLabel* unit_;
  QLabel* error_;
  QLineEdit* amount_;
  QLineEdit* source_;
  QWidget* editor_;
  QScrollArea* inputs_;
};

}  // namespace rackcast::ui
