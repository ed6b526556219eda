#pragma once

#include <QWidget>

#include "simcore/planning/comparison/starter.hpp"
#include "ui/shell/plan_document.hpp"
#include "ui/shell/recovery.hpp"

class QVBoxLayout;
class QScrollArea;

namespace rackcast::ui {

/// Offers the ways to start: from accounting data, a short questionnaire, a recent plan or an example.
class StartPage : public QWidget {
  Q_OBJECT

 public:
  explicit StartPage(const PlanDocument& document);

  /// Returns the questionnaire's latest answers. The country and currency start from the user's locale.
  [[nodiscard]] const Answers& answers() const { return answers_; }
  void ask_questions();
  /// Shows the recommendation for the open plan. Pass no sentences while there is none.
  void set_recommendation(const std::vector<std::string>& sentences);

 Q_SIGNALS:
  void traces_wanted();
  void plan_made(const rackcast::Plan& plan);
  void file_chosen(const QString& path);
  void example_chosen(const std::string& name);
  void copy_chosen(const rackcast::ui::Recovery::Copy& copy);
  void results_wanted();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void build_choices();
  void build_side();
  void build_questions(QVBoxLayout* column);

  const PlanDocument& document_;
  PlanDocument edits_{PlanDocument::Role::kScratch};
  Answers answers_;
  int growth_percent_ = 0;
  bool asking_ = false;
  std::vector<std::string> recommendation_;
  QScrollArea* choices_;
  QScrollArea* side_;
};

}  // namespace rackcast::ui
