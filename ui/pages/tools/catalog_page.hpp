#pragma once

#include <QWidget>

#include "ui/shell/plan_document.hpp"

class QScrollArea;

namespace rackcast::ui {

class PlanForm;

/// Prices and hardware: what the catalogue says, and the user's own figures over it.
class CatalogPage : public QWidget {
  Q_OBJECT

 public:
  explicit CatalogPage(PlanDocument& document);

 private:
  void build_browser();
  void build_figures();
  void add_personal(PlanForm& form);
  void add_kept_prices(PlanForm& form);
  /// Shows the message of an InputError that the action throws.
  void attempt(const std::function<void()>& action);

  PlanDocument& document_;
  QScrollArea* browser_;
  QScrollArea* figures_;
  std::string kind_ = "gpu", id_ = "H100-SXM";
  std::vector<CatalogEntry> shown_;  // the changes that the browser shows
};

}  // namespace rackcast::ui
