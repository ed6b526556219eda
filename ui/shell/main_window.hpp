#pragma once

#include <QMainWindow>

#include "ui/shell/pages.hpp"
#include "ui/shell/plan_document.hpp"
#include "ui/shell/recovery.hpp"

class QLabel;
class QListWidgetItem;
class QPushButton;

namespace rackcast::ui {

class BacktestPage;
class CalibrationPage;
class CandidatesPage;
class ClassesPage;
class CommandRunner;
class DecisionPage;
class DocumentsPage;
class EstatePage;
class LimitsPage;
class Navigator;
class PlanTextPage;
class ProgressView;
class LiveResult;
class RightSizingPage;
class SearchPage;
class StartPage;
class SweepPage;
class TodayPage;
class VerdictButton;
class WorkloadPage;

class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();
  MainWindow(const MainWindow&) = delete;
  MainWindow& operator=(const MainWindow&) = delete;
  ~MainWindow() override;

  /// Opens the last plan, or else the example, and compares it in the background, leaving the start page in view.
  void welcome();
  /// Writes a recovery copy, for when the program must exit without asking. Returns whether there was unsaved work,
  /// which the start page will then offer.
  bool keep_unsaved_work() { return recovery_.leave_behind(); }

  // The open functions do not ask about unsaved work. An error shows in the banner, and leaves the open plan unchanged.

  void open_example(const std::string& name = "faculty");
  /// Opens a file according to its content: compares a plan, starts a plan from a trace, imports the existing estate,
  /// or shows measurements.
  void open_file(const QString& path);
  /// Starts a new plan from these accounting files. A site archive or Slurm's files among them give the estate.
  void open_traces(const std::vector<std::filesystem::path>& paths);
  /// Saves the plan. Returns false, and shows the error in the banner, if that fails.
  bool save_as(const QString& path);

  void show_page(Page page);

  [[nodiscard]] PlanDocument& document() { return document_; }
  [[nodiscard]] CalibrationPage& calibration() { return *calibration_; }
  [[nodiscard]] LiveResult& results() { return *results_; }

 public Q_SLOTS:
  /// Shows the limits, and searches for candidates within them. They replace the earlier, unedited suggestions.
  void suggest_options();

 protected:
  void closeEvent(QCloseEvent* event) override;
  /// Accepts files that are dropped on any part of the window.
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void build_pages();
  void connect_results();
  void connect_start_page();
  void show_suggestions(const QString& class_notice);
  void build_help_menu();
  void build_menus();
  void build_view_menu();
  void compare();
  [[nodiscard]] std::vector<CommandRunner*> runners();
  void update_state();
  void update_banner();

  void open_plan(Plan plan, const QString& path, bool is_saved);
  void choose_plan();
  void take_dropped(const QStringList& paths);
  void locate_missing();
  /// Runs `action`, and shows any InputError that it throws in the banner.
  void attempt(const std::function<void()>& action);
  bool save(bool ask_for_name);
  /// Asks whether to save any unsaved changes. Returns false if the user cancels or saving fails.
  bool may_discard();

  PlanDocument document_;
  Recovery recovery_{document_};
  Navigator* navigator_;
  QLabel* banner_;
  QLabel* notice_;  ///< reports a change that the window made to the plan, until the next edit
  QPushButton* locate_;
  ProgressView* progress_;
  StartPage* start_;
  WorkloadPage* workload_;
  ClassesPage* classes_;
  EstatePage* estate_;
  CandidatesPage* candidates_;
  LiveResult* results_;
  DecisionPage* decision_;
  RightSizingPage* right_sizing_;
  SearchPage* search_;
  SweepPage* sweep_;
  DocumentsPage* documents_;
  BacktestPage* backtest_;
  PlanTextPage* text_;
  CalibrationPage* calibration_;
  TodayPage* today_;
  LimitsPage* limits_;
  std::optional<Plan> documented_;  ///< the plan from which a document was last saved
  bool is_example_ = false;
  QListWidgetItem* plan_heading_ = nullptr;
  VerdictButton* verdict_ = nullptr;
  QAction* compare_ = nullptr;
  QAction* cancel_ = nullptr;
};

}  // namespace rackcast::ui
