// How long the window goes without answering, with a million jobs loaded. A timer asks to run every millisecond, and
// the longest gap between two of its calls is the longest that a click would have waited. It also times the what-ifs.
#include <fmt/core.h>

#include <QDoubleSpinBox>
#include <QElapsedTimer>
#include <QLineEdit>
#include <QTableView>
#include <QTimer>
#include <QUndoStack>
#include <fstream>

#include "tests/support/driver.hpp"
#include "ui/pages/decision/live_result.hpp"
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
    // A search on a million jobs takes minutes, so the candidate is given.
    window.document().restructure([](Plan& plan) { plan.candidates = {{"320 H100", {{{"H100-SXM", 8, 40}}}}}; });
    trigger("compare");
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

/// Times the what-if controls on the faculty example, from the key press until the screen has been drawn.
class WhatIfWatch : Driver {
 public:
  void report() {
    window.open_example("faculty");
    (void)results();
    go_to("Decision");
    const ui::LiveResult& result = window.results();
    time("Cloud prices", {"70", "80", "90", "110", "120"}, "300", [&] { return result.is_current(); });
    time("Hardware prices", {"70", "80", "90", "110", "120"}, "300", [&] { return result.is_current(); });
    time("Electricity", {"0.1", "0.15", "0.25", "0.3", "0.35"}, "300", [&] { return result.is_current(); });
    time("Nodes", {"5", "6", "7", "8", "3"}, "2,000", [&] { return result.has_early_years() || result.is_fresh(); });
  }

 private:
  void time(const QString& input, const QStringList& values, const char* bar, const std::function<bool()>& has_result) {
    qint64 first = 0;
    qint64 whole = 0;
    for (const QString& value : values) {
      type<QLineEdit>("What-if value of " + input, value);
      QElapsedTimer clock;
      clock.start();
      QTest::keyClick(window.focusWidget(), Qt::Key_Return);
      until(has_result, "a first result");
      settle();
      window.repaint();
      first = std::max(first, clock.elapsed());
      (void)results();
      whole = std::max(whole, clock.elapsed());
    }
    fmt::print("{:>5} ms  {}, until a first result (bar {} ms); {} ms until the full one\n", first, input.toStdString(),
               bar, whole);
  }
};

}  // namespace
}  // namespace rackcast::test

int main() {
  try {
    rackcast::test::WhatIfWatch().report();
    fmt::print("The longest pause was {} ms. The bar is 100 ms.\n", rackcast::test::Watch().longest_of_all());
    return 0;
  } catch (const std::exception& error) {
    (void)std::fputs(error.what(), stderr);
    return 1;
  }
}
