// The window's menus and toolbar.
#include <QActionGroup>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QToolBar>
#include <QUndoStack>

#include "hardware_db/support/files.hpp"
#include "resources/resources.hpp"
#include "simcore/planning/plan/plan_fields.hpp"
#include "ui/pages/decision/live_result.hpp"
#include "ui/pages/start/start_page.hpp"
#include "ui/shell/cache_dialog.hpp"
#include "ui/shell/main_window.hpp"
#include "ui/shell/navigator.hpp"
#include "ui/shell/output_dialog.hpp"
#include "ui/shell/platform_dialog.hpp"
#include "ui/shell/progress_view.hpp"
#include "ui/shell/settings.hpp"
#include "ui/shell/verdict_button.hpp"

namespace rackcast::ui {

void MainWindow::build_view_menu() {
  QMenu* view = menuBar()->addMenu(tr("&View"));
  navigator_->add_actions(view);
  view->addSeparator();
  auto* looks = new QActionGroup(this);
  for (const auto& [name, look] : {std::pair{tr("&System theme"), Appearance::kSystem},
                                   {tr("&Light"), Appearance::kLight},
                                   {tr("&Dark"), Appearance::kDark}}) {
    QAction* action = looks->addAction(view->addAction(name, this, [appearance = look] {
      Settings().set_appearance(appearance);
      apply_theme(appearance);
    }));
    action->setCheckable(true);
    action->setChecked(Settings().appearance() == look);
  }
}

void MainWindow::build_help_menu() {
  QMenu* help = menuBar()->addMenu(tr("&Help"));
  for (const auto& [label, name] : {std::pair{tr("Save the JSON Schema of &plans…"), "plan.schema.json"},
                                    {tr("Save the JSON Schema of &results…"), "result.schema.json"}}) {
    help->addAction(label, this,
                    [this, file = name] {
                      const QString path =
                          choose_output_file(this, tr("Save a schema"), file, tr("JSON files (*.json)"));
                      if (!path.isEmpty())
                        attempt([&] {
                          write_file(path.toStdString(), schema_text(std::filesystem::path(file).stem().stem()));
                        });
                    })
        ->setObjectName(name);
  }
  help->addAction(tr("&About"), this, [this] {
    QMessageBox::about(this, tr("About Rackcast"),
                       tr("Rackcast %1\n\nRackcast's own code is under the MIT licence. This program uses Qt Charts, "
                          "and as a whole is under version 3 of the GPL.")
                           .arg(qt(std::string(version()))));
  });
}

void MainWindow::build_menus() {
  QMenu* file = menuBar()->addMenu(tr("&File"));
  QAction* open = file->addAction(tr("&Open plan…"), QKeySequence::Open, this, &MainWindow::choose_plan);
  file->addAction(tr("New from a &trace…"), QKeySequence("Ctrl+T"), start_, &StartPage::traces_wanted);
  file->addAction(tr("&New without a trace"), QKeySequence::New, this, [this] {
    show_page(Page::kStart);
    start_->ask_questions();
  });
  file->addSeparator();
  QAction* save_plan = file->addAction(tr("&Save"), QKeySequence::Save, this, [this] { save(false); });
  file->addAction(tr("Save &as…"), QKeySequence("Ctrl+Shift+S"), this, [this] { save(true); });
  file->addAction(tr("&Export a SimGrid platform…"), this,
                  [this] { attempt([this] { save_platform(this, document_); }); })
      ->setObjectName("platform");
  file->addSeparator();
  file->addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), this, &QWidget::close);

  QAction* undo = document_.history().createUndoAction(this, tr("&Undo"));
  QAction* redo = document_.history().createRedoAction(this, tr("&Redo"));
  undo->setShortcuts(QKeySequence::Undo);
  redo->setShortcuts(QKeySequence::Redo);
  menuBar()->addMenu(tr("&Edit"))->addActions({undo, redo});
  build_view_menu();

  QMenu* run = menuBar()->addMenu(tr("&Run"));
  compare_ = run->addAction(tr("&Compare"), QKeySequence("Ctrl+R"), this, &MainWindow::compare);
  cancel_ = run->addAction(tr("Ca&ncel"), QKeySequence::Cancel, this, [this] {
    results_->cancel();
    std::ranges::for_each(runners(), &CommandRunner::cancel);
  });
  QAction* follow = run->addAction(tr("Compare after each &edit"), this, [this](bool on) {
    Settings().set_compares_after_edits(on);
    results_->set_follows_edits(on);
  });
  follow->setCheckable(true);
  follow->setChecked(Settings().compares_after_edits());
  results_->set_follows_edits(follow->isChecked());
  QAction* background = run->addAction(tr("Find flips and ranges in the &background"), this, [this](bool on) {
    Settings().set_works_in_background(on);
    results_->set_works_in_background(on);
  });
  background->setObjectName("background");
  background->setCheckable(true);
  background->setChecked(Settings().works_in_background());
  results_->set_works_in_background(background->isChecked());
  run->addAction(tr("&Replay cache…"), this, [this] { attempt([this] { show_cache_dialog(this); }); })
      ->setObjectName("cache");
  compare_->setObjectName("compare");
  cancel_->setObjectName("cancel");
  build_help_menu();

  QToolBar* bar = addToolBar(tr("Actions"));
  bar->setMovable(false);
  bar->toggleViewAction()->setVisible(false);
  bar->addActions({open, save_plan});
  bar->addSeparator();
  bar->addActions({undo, redo});
  verdict_ = new VerdictButton(*results_);
  connect(verdict_, &VerdictButton::clicked, this, [this] { show_page(Page::kDecision); });
  bar->addWidget(verdict_);
  progress_->setFixedWidth(28 * fontMetrics().height());
  QAction* progress = bar->addWidget(progress_);
  progress->setVisible(false);
  connect(cancel_, &QAction::enabledChanged, progress, &QAction::setVisible);
  bar->addActions({cancel_, compare_});
}

}  // namespace rackcast::ui
