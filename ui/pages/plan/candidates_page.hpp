#pragma once

#include <QWidget>

#include "ui/shell/plan_document.hpp"

class QLabel;
class QMenu;
class QScrollArea;
class QTabBar;
class QVBoxLayout;

namespace rackcast::ui {

class FieldForm;
class PlanForm;
class TextTableView;

/// Shows the candidates side by side, above a form and drawings for the selected one. All of it updates as the user
/// types.
class CandidatesPage : public QWidget {
  Q_OBJECT

 public:
  explicit CandidatesPage(PlanDocument& document);

 private:
  [[nodiscard]] std::optional<std::size_t> chosen() const;
  void add(Candidate candidate);
  void remove();
  void offer_variations(QMenu* menu);
  void show_all();
  void show_chosen();
  void build_form();
  void add_sharing(PlanForm& form, FieldForm& candidate, std::size_t index);

  PlanDocument& document_;
  QVBoxLayout* side_by_side_;
  TextTableView* table_ = nullptr;
  QTabBar* tabs_;
  QScrollArea* form_;
  QScrollArea* drawings_;
  QLabel* limits_;
};

}  // namespace rackcast::ui
