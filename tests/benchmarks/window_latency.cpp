// How long the window goes without answering, with a million jobs loaded. A timer asks to run every millisecond, and
// the longest gap between two of its calls is the longest that a click would have waited.
#include <fmt/core.h>

#include <QDoubleSpinBox>
#include <QElapsedTimer>
#include <QTableView>
#include <QTimer>
#include <QUndoStack>
#include <fstream>

#include "tests/support/driver.hpp"
#include "workloads/synthesis/random.hpp"

namespace rackcast::test {
namespace {

void write_million_jobs(const QString& path) {
  std::ofstream file(path.toStdString());
  Random random(1);
  const auto below = [&](int bound) { return static_cast<int>(random.uniform() * bound); };
  file << "submit,runtime,gpus,account,user\n";
  for (int job = 0; job < 1'000'000; ++job)
    file << fmt::format("{},{},{},lab{},u{}\n", job * 31, 60 + below(3600), 1 << below(4), below(200), below(2000));
}

class Watch : Driver {
 public:
  Watch() {
    QObject::connect(&tick_, &QTimer::timeout, &tick_, [this] { longest_ = std::max(longest_, gap_.restart()); });
    tick_.setTimerType(Qt::PreciseTimer);
    tick_.start(1);
  }

  qint64 longest_of_all() {
    const QTemporaryDir folder;
    write_million_jobs(folder.filePath("jobs.csv"));
    QTest::qWait(300);
    gap_.start();
    longest_ = 0;
    window.open_file(folder.filePath("jobs.csv"));
    go_to("Jobs");
    await<QTableView>("Audit");
    report("Reading the trace");
    click("Continue to Limits");
    click("Suggest options");
    (void)results();
    report("Comparing");
    tour([this](const QString& page) { report(page); });
    go_to("Candidates");
    report("Candidates again");
    for (const char* digit : {"1", "2", "3"}) {
      QTest::keyClicks(&await<QDoubleSpinBox>("Price per node 1"), digit);
      QTest::qWait(50);
    }
    report("Typing a price");
    window.document().history().undo();
    report("Undoing it");
    type<QDoubleSpinBox>("Nodes 1", "90");
    QTest::qWait(50);
    go_to("Decision");
    (void)results();
    report("Following an edit");
    window.save_as(folder.filePath("plan.json"));
    report("Saving");
    return overall_;
  }

 private:
  void report(const QString& step) {
    QTest::qWait(700);
    fmt::print("{:>5} ms  {}\n", longest_, step.toStdString());
    overall_ = std::max(overall_, std::exchange(longest_, 0));
  }

  QTimer tick_;
  QElapsedTimer gap_;
  qint64 longest_ = 0, overall_ = 0;
};

}  // namespace
}  // namespace rackcast::test

int main() {
  try {
    fmt::print("The longest pause was {} ms. The bar is 100 ms.\n", rackcast::test::Watch().longest_of_all());
    return 0;
  } catch (const std::exception& error) {
    (void)std::fputs(error.what(), stderr);
    return 1;
  }
}
