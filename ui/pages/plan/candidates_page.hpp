#pragma once

#include <QWidget>

#include "ui/widgets/forms/field_form.hpp"

class QLabel;
class QMenu;
class QScrollArea;
class QTabBar;
class QVBoxLayout;

namespace rackcast::ui {

class TextTableView;

/// Shows the candidates side by side, above a form and drawings for the selected one. All of it updates as the user
/// types. In a plan with an existing estate, the form edits an addition and the drawings show the whole fleet.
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

  PlanDocument& document_;
  QVBoxLayout* side_by_side_;
  TextTableView* table_ = nullptr;
  QTabBar* tabs_;
  QScrollArea* form_;
  QScrollArea* drawings_;
  QLabel* limits_;
  OpenRows open_{[this] { build_form(); }};
  std::size_t drawn_year_ = 0;
};

}  // namespace rackcast::ui
