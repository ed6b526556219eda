#pragma once

#include <QTemporaryDir>
#include <QWidget>

#include "ui/shell/command_runner.hpp"
#include "ui/shell/plan_document.hpp"

class QLabel;

namespace rackcast {
struct DocumentType;
}  // namespace rackcast

namespace rackcast::ui {

class PlanForm;

/// Previews and saves documents, and edits the settings that only they use: the grant, scoring weights and quotes.
class DocumentsPage : public QWidget {
  Q_OBJECT

 public:
  explicit DocumentsPage(PlanDocument& document);

  [[nodiscard]] CommandRunner& runner() { return runner_; }

 private:
  void build_form();
  void add_grant(PlanForm& form);
  static void add_weights(PlanForm& form);
  void add_quotes(PlanForm& form);
  void make_candidate(const std::filesystem::path& response);
  /// Removes the preview, and stops one that is being made. A document that is being saved is not affected.
  void discard_preview();
  void run(const QString& out);
  void save();
  void show_introduction();
  void show_answer(const std::string& json);

  PlanDocument& document_;
  std::unique_ptr<QTemporaryDir> preview_;  // outlives the run that writes to it
  CommandRunner runner_;
  const DocumentType* type_;
  std::string paper_ = "a4";
  std::optional<std::string> candidate_;
  std::optional<int> draws_;
  std::optional<Plan> shown_;
  bool is_saving_ = false;  ///< the last run wrote a file, and not a preview
  QScrollArea* form_;
  QScrollArea* pages_;
  QLabel* status_;
};

}  // namespace rackcast::ui
