#pragma once

#include <QTemporaryDir>
#include <QWidget>

#include "ui/shell/command_runner.hpp"
#include "ui/shell/plan_document.hpp"

class QLabel;

namespace rackcast::ui {

class PlanForm;

/// Previews and saves the documents, and holds what only they need: the grant, the weights and the quotes.
class DocumentsPage : public QWidget {
  Q_OBJECT

 public:
  /// `cache` is the folder that keeps replays, or empty.
  DocumentsPage(PlanDocument& document, QString cache);

  [[nodiscard]] CommandRunner& runner() { return runner_; }

 private:
  void build_form();
  void add_grant(PlanForm& form);
  void add_tender(PlanForm& form);
  void run(const QString& out);
  void save();
  void show_introduction();
  void show_answer(const std::string& json);

  PlanDocument& document_;
  QString cache_;
  std::unique_ptr<QTemporaryDir> preview_;  // outlives the run that writes to it
  CommandRunner runner_;
  std::string kind_ = "comparison", paper_ = "a4";
  std::optional<std::string> candidate_;
  std::optional<int> draws_;
  std::optional<Plan> shown_;
  QScrollArea* form_;
  QScrollArea* pages_;
  QLabel* status_;
};

}  // namespace rackcast::ui
