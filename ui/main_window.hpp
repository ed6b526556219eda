#pragma once

#include <QMainWindow>

#include "ui/plan_document.hpp"

class QLabel;
class QListWidget;
class QProgressBar;

namespace rackcast::ui {

class BacktestPage;
class CalibrationPage;
class CommandRunner;
class PlanTextPage;
class ResultsPage;

class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();
  MainWindow(const MainWindow&) = delete;
  MainWindow& operator=(const MainWindow&) = delete;
  ~MainWindow() override;

  // These do not ask about unsaved work. A failure shows in the window and leaves the open plan as it is.
  void open_example(const std::string& name = "faculty");
  /// Opens a plan and compares it, starts a plan from a trace, or shows a probe's file; the content says which it is.
  void open_file(const QString& path);
  void open_traces(const std::vector<std::filesystem::path>& paths);
  bool save_as(const QString& path);

  [[nodiscard]] PlanDocument& document() { return document_; }
  [[nodiscard]] CalibrationPage& calibration() { return *calibration_; }
  [[nodiscard]] ResultsPage& results() { return *results_; }

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  enum Page : std::uint8_t {
    kWorkload,
    kClasses,
    kServices,
    kBacktest,
    kSite,
    kMoney,
    kCatalog,
    kCandidates,
    kResults,
    kText,
    kEstimator,
    kCalibration
  };

  void build_pages();
  void build_actions();
  void start_plan(const WorkloadSpec& workload);
  void compare();
  [[nodiscard]] std::vector<CommandRunner*> runners();
  void update_state();
  bool save(bool ask_for_name);
  bool may_discard();

  PlanDocument document_;
  QListWidget* navigation_;
  QLabel* banner_;
  QProgressBar* progress_;
  ResultsPage* results_;
  BacktestPage* backtest_;
  PlanTextPage* text_;
  CalibrationPage* calibration_;
  QAction* compare_ = nullptr;
  QAction* cancel_ = nullptr;
};

}  // namespace rackcast::ui
