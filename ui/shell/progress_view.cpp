#include "ui/shell/progress_view.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>

#include "ui/shell/command_runner.hpp"

namespace rackcast::ui {

ProgressView::ProgressView() : bar_(new QProgressBar), stage_(new QLabel) {
  bar_->setFixedWidth(120);
  bar_->setAccessibleName(tr("Progress"));
  stage_->setObjectName("stage");
  stage_->setTextFormat(Qt::PlainText);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(10);
  layout->addWidget(bar_);
  layout->addWidget(stage_, 1);
}

void ProgressView::follow(const CommandRunner& runner) {
  const auto set_running = [this, &runner](bool is_running) {
    std::erase(running_, &runner);
    if (is_running) running_.push_back(&runner);
    show_latest();
  };
  connect(&runner, &CommandRunner::running_changed, this, set_running);
  connect(&runner, &QObject::destroyed, this, [this, gone = &runner] { std::erase(running_, gone); });
  connect(&runner, &CommandRunner::progressed, this, &ProgressView::show_latest);
  set_running(runner.is_running());
}

void ProgressView::show_latest() {
  if (running_.empty()) return;
  bar_->setValue(running_.back()->percent());
  stage_->setText(running_.back()->stage());
}

}  // namespace rackcast::ui
