#pragma once

#include <QStackedWidget>

#include "ui/pages/start/questionnaire.hpp"
#include "ui/shell/recovery.hpp"

namespace rackcast::ui {

/// Offers the ways to start: from a site's files, a short questionnaire, a recent plan or an example.
class StartPage : public QStackedWidget {
  Q_OBJECT

 public:
  explicit StartPage(const PlanDocument& document);

  /// Returns the questionnaire's latest answers. The country and currency start from the user's locale.
  [[nodiscard]] const Answers& answers() const { return questions_->answers(); }
  void ask_questions(Questionnaire::Topic topic = Questionnaire::Topic::kJobs);

 Q_SIGNALS:
  void traces_wanted();
  /// Carries the plan of a questionnaire, which has limits but no candidates.
  void plan_made(const rackcast::Plan& plan);
  void file_chosen(const QString& path);
  void example_chosen(const std::string& name);
  void copy_chosen(const rackcast::ui::Recovery::Copy& copy);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void build_home();
  void add_recovery(QVBoxLayout* column);
  void add_ways_in(QVBoxLayout* column);
  void add_recent_plans(QVBoxLayout* column);
  void add_examples(QVBoxLayout* column);
  void add_collect_script(QVBoxLayout* column);

  QScrollArea* home_;
  Questionnaire* questions_;
};

}  // namespace rackcast::ui
