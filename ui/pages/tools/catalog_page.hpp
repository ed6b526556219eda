#pragma once

#include <QWidget>

#include "ui/shell/plan_document.hpp"

class QScrollArea;

namespace rackcast::ui {

class PlanForm;

/// Shows the catalogue of hardware and prices, and edits the plan's and the user's overrides of it.
class CatalogPage : public QWidget {
  Q_OBJECT

 public:
  explicit CatalogPage(PlanDocument& document);

 private:
  void build_browser();
  void build_entries();
  void add_plan_entries(PlanForm& form);
  void add_new_entry(PlanForm& form);
  void ask_for_gpu();
  void copy_record();
  void import_file();
  void import_price_list(const std::filesystem::path& file);
  void tell(const QString& title, const QStringList& paragraphs);
  void add_personal(PlanForm& form);
  void add_kept_prices(PlanForm& form);
  void copy_to_personal();
  void move_personal_to_plan();
  /// Runs the action, and shows a message box if it throws InputError.
  void attempt(const std::function<void()>& action);

  PlanDocument& document_;
  QScrollArea* browser_;
  QScrollArea* entries_;
  std::string kind_ = "gpu", id_ = "H100-SXM";
  std::vector<CatalogEntry> shown_;  ///< the overrides with which the browser was last built
};

}  // namespace rackcast::ui
