// Takes the manual's pictures of the window. With --all, takes every page, in light and in dark.
#include <QAction>
#include <QDir>
#include <QRegularExpression>
#include <cstdio>

#include "tests/support/driver.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::test {
namespace {

class Camera : Driver {
 public:
  explicit Camera(const QString& folder) : folder_(folder) {
    folder_.mkpath(".");
    window.welcome();
    window.open_file(RACKCAST_SOURCE_DIR "/tests/samples/probe-1-h100.json");
    (void)results();
  }

  void take_for_manual() {
    for (const char* page : {"Start", "Candidates", "Results", "Calibration"}) {
      go_to(page);
      take(page);
    }
    go_to("Decision");
    go_to_tab("Own or rent");
    take("Own or rent");
    go_to("Documents");
    choose("Kind", "Budget justification");
    click("Preview");
    take("Documents");
    go_to("Find a design");
    click("Search");
    take("Search");
    go_to("Will it fit?");
    go_to_tab("Accuracy");
    for (const char* chart : {"training", "inference", "collectives"}) take_chart(chart);
    window.open_example("refresh");
    (void)results();
    go_to_tab("Roadmap");
    take("Timeline");
    go_to("Hardware");
    take("Estate");
    go_to("GPU use");
    click("Right-size");
    take("Right-sizing");
  }

  void take_all() {
    window.open_example("refresh");
    (void)results();
    for (const auto& [page, tab, button] : {std::tuple{"Results", "Uncertainty", "Calculate ranges"},
                                            {"Results", "Own or burst", "Vary the node count"},
                                            {"Find a design", "", "Search"},
                                            {"Sweep", "", "Sweep"},
                                            {"Documents", "", "Preview"}}) {
      go_to(page);
      if (*tab != '\0') go_to_tab(tab);
      click(button);
      wait_for_answers();
    }
    for (const auto& [look, name] : {std::pair{ui::Appearance::kLight, "light "}, {ui::Appearance::kDark, "dark "}}) {
      ui::apply_theme(look);
      tour([this, prefix = name](const QString& page) { take(prefix + page); });
    }
  }

 private:
  void wait_for_answers() {
    QTest::qWait(500);
    // Ranges for a fleet take minutes, which is longer than a test may wait.
    while (window.findChild<QAction*>("cancel")->isEnabled()) QTest::qWait(100);
    QTest::qWait(500);
  }
  void save(QWidget& widget, const QString& name) {
    static const QRegularExpression gaps("[^a-z]+");
    const QString path = folder_.filePath(name.toLower().replace(gaps, "-") + ".png");
    if (!widget.grab().save(path)) throw std::runtime_error("cannot write " + path.toStdString());
  }
  void take(const QString& name) {
    wait_for_answers();
    save(window, name);
  }
  void take_chart(const QString& subject) {
    QWidget* chart = nullptr;
    until(
        [&] {
          for (QWidget* widget : window.findChildren<QWidget*>()) {
            if (widget->inherits("QChartView") && widget->accessibleName().startsWith(subject, Qt::CaseInsensitive))
              return (chart = widget) != nullptr;
          }
          return false;
        },
        subject);
    wait_for_answers();
    save(*chart, subject);
  }

  QDir folder_;
};

}  // namespace
}  // namespace rackcast::test

int main(int argc, char** argv) {
  try {
    if (argc < 2) throw std::runtime_error("Usage: screenshots FOLDER [--all]");
    rackcast::test::Camera camera(argv[1]);
    argc > 2 ? camera.take_all() : camera.take_for_manual();
    return 0;
  } catch (const std::exception& error) {
    (void)std::fputs(error.what(), stderr);
    return 1;
  }
}
