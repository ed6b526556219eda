#include "ui/shell/command_runner.hpp"

#include <QCoreApplication>
#include <QLabel>
#include <QScrollArea>
#include <QVBoxLayout>

#include "hardware_db/support/os.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

CommandRunner::~CommandRunner() {
  blockSignals(true);
  cancel();
}

void CommandRunner::start(const QStringList& arguments, const QByteArray& plan, const QString& program) {
  cancel();
  messages_.clear();
  process_ = new QProcess(this);
  process_->setChildProcessModifier([window = os::process_id()] { os::end_with_parent(window); });
  process_->setReadChannel(QProcess::StandardError);
  connect(process_, &QProcess::readyReadStandardError, this, &CommandRunner::read_messages);
  connect(process_, &QProcess::finished, this, &CommandRunner::finish);
  connect(process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error != QProcess::FailedToStart) return;
    const QString path = process_->program();
    let_go();
    Q_EMIT failed(tr("%1 could not be started. Keep it in the same folder as this program.").arg(path));
  });
  Q_EMIT running_changed(true);
  Q_EMIT progressed(0);
  process_->start(QCoreApplication::applicationDirPath() + '/' + program, arguments);
  if (!is_running()) return;
  process_->write(plan);
  process_->closeWriteChannel();
}

void CommandRunner::cancel() {
  if (!is_running()) return;
  process_->disconnect(this);
  process_->terminate();  // its simulations end with it, and its Slurm jobs are cancelled
  if (!process_->waitForFinished(3000)) process_->kill();
  process_->waitForFinished();
  let_go();
}

void CommandRunner::let_go() {
  process_->disconnect(this);
  process_->deleteLater();
  process_ = nullptr;
  Q_EMIT running_changed(false);
}

void CommandRunner::read_messages() {
  while (is_running() && process_->canReadLine()) {
    const QString line = QString::fromUtf8(process_->readLine());
    if (line.startsWith("progress ")) {
      Q_EMIT progressed(line.section(' ', 1).toInt());
    } else if (line.section(' ', 0, 0).endsWith('%')) {  // as the probe writes it
      Q_EMIT progressed(line.section('%', 0, 0).toInt());
    } else if (!line.startsWith("warning: ")) {  // the answer holds the warnings too
      messages_ += line.startsWith("rackcast: ") ? line.section(' ', 1) : line;
    }
  }
}

void CommandRunner::finish() {
  read_messages();
  const QByteArray output = process_->readAllStandardOutput();
  // A comparison in which one candidate failed exits with 1, and still has its answer.
  const bool has_answer = process_->exitStatus() == QProcess::NormalExit && output.endsWith("\n}\n");
  let_go();
  if (has_answer) {
    Q_EMIT answered(output.toStdString());
  } else {
    Q_EMIT failed(messages_.isEmpty()
                      ? tr("The simulation was stopped from outside, perhaps for lack of memory. The plan is unharmed.")
                      : messages_.trimmed());
  }
}

void show_failures(CommandRunner& runner, QScrollArea* area) {
  QObject::connect(&runner, &CommandRunner::failed, area, [area](const QString& message) {
    refill(area)->addWidget(make_label(message, Tone::kError), 0, Qt::AlignTop);
  });
}

}  // namespace rackcast::ui
