#pragma once

#include <QObject>
#include <QPointer>
#include <QProcess>

class QScrollArea;

namespace rackcast::ui {

/// Runs `rackcast`, or the probe, from this program's folder in the background, so that a simulation can be cancelled
/// and cannot take the window down. Starting a command drops the one before, whose answer would be stale.
class CommandRunner : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;
  CommandRunner(const CommandRunner&) = delete;
  CommandRunner& operator=(const CommandRunner&) = delete;
  ~CommandRunner() override;

  /// `plan` goes to standard input. Ends in `answered` or `failed`, unless it is cancelled.
  void start(const QStringList& arguments, const QByteArray& plan, const QString& program = "rackcast");
  void cancel();
  [[nodiscard]] bool is_running() const { return process_ != nullptr; }

 Q_SIGNALS:
  void running_changed(bool running);
  void progressed(int percent);
  void answered(const std::string& json);
  void failed(const QString& message);

 private:
  void read_messages();
  void finish();
  void let_go();

  QPointer<QProcess> process_;
  QString messages_;
};

/// Has each failure of the runner replace what the area shows.
void show_failures(CommandRunner& runner, QScrollArea* area);

}  // namespace rackcast::ui
