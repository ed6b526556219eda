#pragma once

#include <QObject>
#include <QPointer>
#include <QProcess>
#include <QStringList>

class QScrollArea;

namespace rackcast::ui {

/// Runs `rackcast` or `rackcast-probe` as a child process, so that a simulation can be cancelled and cannot crash the
/// window. It reads the child's progress and errors as the JSON lines that docs/limits.md describes.
class CommandRunner : public QObject {
  Q_OBJECT

 public:
  using QObject::QObject;
  CommandRunner(const CommandRunner&) = delete;
  CommandRunner& operator=(const CommandRunner&) = delete;
  ~CommandRunner() override;

  /// Cancels any running command, and starts this one with `--messages=json` added and `plan` as its standard input.
  /// A relative `program` is found in this program's folder. Emits `answered` or `failed`, unless it is cancelled.
  void start(const QStringList& arguments, const QByteArray& plan, const QString& program = "rackcast");
  /// Asks the command to end, and returns at once. Nothing more is heard from it.
  void cancel();
  /// Has later commands yield the processors to other work.
  void set_low_priority() { is_low_priority_ = true; }
  [[nodiscard]] bool is_running() const { return process_ != nullptr; }
  [[nodiscard]] int percent() const { return percent_; }
  /// Says what the command is doing. It is empty until the command has reported that.
  [[nodiscard]] const QString& stage() const { return stage_; }

 Q_SIGNALS:
  void running_changed(bool running);
  void progressed(int percent);
  /// Carries a `FinishedYear` of a comparison, as JSON.
  void year_finished(const std::string& json);
  /// Carries the standard output of a command that ran to its end, even if its exit status was not 0.
  void answered(const std::string& json);
  void failed(const QString& message);

 private:
  void read_lines();
  void handle_line(const QByteArray& line);
  void finish();
  void release_process();

  QPointer<QProcess> process_;
  QStringList errors_;  ///< error messages, and any output that is not a message
  bool done_ = false;   ///< the command has reported that its output is complete
  bool is_low_priority_ = false;
  int percent_ = 0;
  QString stage_;
};

/// Replaces the content of `area` with the error message whenever the runner fails.
void show_failures(CommandRunner& runner, QScrollArea* area);

}  // namespace rackcast::ui
