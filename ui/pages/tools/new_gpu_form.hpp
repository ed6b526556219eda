#pragma once

#include <QDialog>

#include "simcore/planning/plan/price_import/new_gpu.hpp"
#include "ui/shell/plan_document.hpp"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace rackcast::ui {

/// Asks how a new GPU differs from a similar one, and adds it to the plan's catalogue as one undo step.
class NewGpuForm : public QDialog {
  Q_OBJECT

 public:
  NewGpuForm(PlanDocument& document, const std::string& similar, QWidget* parent);

 Q_SIGNALS:
  /// Emitted just before the plan changes.
  void adding(const std::string& gpu);

 private:
  struct NumberRow {
    std::optional<double> NewGpu::* member;
    std::string unit;
    QLineEdit* box;
  };

  void add_number(QFormLayout* rows, const QString& label, std::optional<double> NewGpu::* member,
                  const std::string& unit);
  void offer_servers();
  void show_copied_values();
  [[nodiscard]] NewGpu typed_gpu() const;
  void add_gpu();

  PlanDocument& document_;
  std::string currency_;
  QLineEdit* name_;
  QLineEdit* source_;
  QComboBox* similar_;
  QComboBox* server_;
  QLabel* error_;
  std::vector<NumberRow> numbers_;
};

}  // namespace rackcast::ui
