#pragma once

#include <QWidget>

#include "simcore/planning/comparison/starter.hpp"
#include "ui/shell/plan_document.hpp"

class QLabel;
class QScrollArea;
class QVBoxLayout;

namespace rackcast::ui {

/// Asks the few questions from which a first plan is made: the work or the service, the site, and last the limits.
class Questionnaire : public QWidget {
  Q_OBJECT

 public:
  enum class Topic : std::uint8_t { kJobs, kService };

  explicit Questionnaire(const PlanDocument& document);

  void ask(Topic topic);
  /// Returns the latest answers. The country and currency start from the user's locale.
  [[nodiscard]] const Answers& answers() const { return answers_; }

 Q_SIGNALS:
  /// Carries a plan with no candidates.
  void answered(const rackcast::Plan& plan);
  void abandoned();

 private:
  void build();
  void add_work(QVBoxLayout* column);
  void add_service(QVBoxLayout* column);
  void add_site(QVBoxLayout* column);
  void add_limits(QVBoxLayout* column);
  void submit();

  const PlanDocument& document_;
  PlanDocument edits_{PlanDocument::Role::kScratch};
  Topic topic_ = Topic::kJobs;
  Answers answers_;
  ServiceSpec service_ = first_service();
  std::optional<double> later_budget_;
  int later_budget_year_ = 3;
  QScrollArea* area_;
  QLabel* error_ = nullptr;
  QWidget* first_question_ = nullptr;
};

}  // namespace rackcast::ui
