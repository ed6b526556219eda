#pragma once

#include <QWidget>

#include "ui/plan_document.hpp"

class QLabel;
class QListWidget;
class QScrollArea;

namespace rackcast::ui {

class PlanForm;

/// The list of candidates, and a form for the one chosen, with its price and power as one types.
class CandidatesPage : public QWidget {
  Q_OBJECT

 public:
  explicit CandidatesPage(PlanDocument& document);

 private:
  [[nodiscard]] std::optional<std::size_t> chosen() const;
  void add(Candidate candidate);
  void remove();
  void update_list();
  void build_form();
  void add_sharing(PlanForm& form, std::size_t index);
  void update_purchase();

  PlanDocument& document_;
  QListWidget* list_;
  QScrollArea* form_;
  QLabel* purchase_;
  QLabel* limits_;
};

/// A starting point for a plan that has none.
[[nodiscard]] Candidate first_candidate();

}  // namespace rackcast::ui
