#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/shell/pages.hpp"
#include "ui/shell/plan_document.hpp"
#include "workloads/audit.hpp"

class QScrollArea;
class QVBoxLayout;

namespace rackcast::ui {

class BacktestPage;
class PlanForm;
class StepCard;
class WorkloadPage;

/// Sums up the site as it is on one screen: its hardware, its jobs, their GPU use and the backtest. The audit and the
/// backtest are those of the pages that show them in full.
class TodayPage : public QWidget {
  Q_OBJECT

 public:
  TodayPage(PlanDocument& document, const WorkloadPage& jobs, BacktestPage& backtest);

  /// Makes the nodes in Slurm's files or a site archive the existing estate, and takes their scheduling rules. An error
  /// shows on the hardware's card.
  void import_hardware(const std::filesystem::path& source);

 Q_SIGNALS:
  void page_wanted(rackcast::ui::Page page);
  void traces_wanted();

 private:
  struct Import {
    QString error;
    std::vector<std::string> notes;
  };

  void build();
  StepCard* make_card(const QString& title, const QString& link, Page page);
  void add_hardware(QVBoxLayout* column);
  void add_hardware_questions(PlanForm& form);
  void take_audit();
  void fill_cards();
  void fill_jobs(QVBoxLayout* column);
  /// Returns why the plan cannot be backtested, or an empty string if it can.
  [[nodiscard]] QString backtest_obstacle() const;
  void fill_backtest(QVBoxLayout* column);

  PlanDocument& document_;
  const WorkloadPage& jobs_;
  BacktestPage& backtest_;
  std::optional<Audit> audit_;  ///< kept while an edit has the same files read again
  std::vector<std::filesystem::path> audited_traces_;
  Import import_;
  QTimer backtest_delay_;
  QScrollArea* area_;
  StepCard* jobs_card_ = nullptr;  // these three are null if the plan has no jobs
  StepCard* use_card_ = nullptr;
  StepCard* backtest_card_ = nullptr;
};

}  // namespace rackcast::ui
