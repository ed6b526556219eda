#pragma once

#include <QWidget>
#include <vector>

class QLabel;
class QProgressBar;

namespace rackcast::ui {

class CommandRunner;

/// Shows a progress bar and the name of the stage. Of several running commands, it shows the one that started last.
class ProgressView : public QWidget {
  Q_OBJECT

 public:
  ProgressView();

  void follow(const CommandRunner& runner);

 private:
  void show_latest();

  QProgressBar* bar_;
  QLabel* stage_;
  std::vector<const CommandRunner*> running_;  // in the order of their starts
};

}  // namespace rackcast::ui
