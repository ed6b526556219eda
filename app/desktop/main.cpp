#include <QApplication>
#include <QTranslator>
#include <cstdio>
#include <string_view>

#include "resources/resources.hpp"
#include "ui/main_window.hpp"
#include "ui/settings.hpp"

int main(int argc, char** argv) {
  // Answered before Qt starts, which would fail with no display.
  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == "--help" || first == "-h") {
    std::puts(
        "Usage: rackcast-desktop [PLAN | TRACE | PROBE.json]\n\nOpens a plan, starts one from a trace, shows a probe's "
        "measurements, or else shows the built-in example.");
    return 0;
  }
  if (first == "--version") {
    std::puts(("rackcast-desktop " + std::string(rackcast::version())).c_str());
    return 0;
  }

  const QApplication application(argc, argv);
  QApplication::setApplicationName("Rackcast");
  QTranslator translator;
  if (translator.load(QLocale(), "rackcast", "_", QApplication::applicationDirPath() + "/translations"))
    QApplication::installTranslator(&translator);
  rackcast::ui::apply_theme(rackcast::ui::Settings().appearance());
  rackcast::ui::MainWindow window;
  window.welcome();  // stays, under the message, where the file cannot be opened
  if (const QStringList arguments = QApplication::arguments(); arguments.size() > 1) window.open_file(arguments[1]);
  window.show();
  return QApplication::exec();
}
