#include "ui/shell/command_runner.hpp"

#include "tests/support/driver.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

/// Runs one command in a CommandRunner, and records its signals.
struct RecordedRun : PrivateApplication {
  void run(const QStringList& arguments, const QString& program = "rackcast") {
    ui::CommandRunner runner;
    QObject::connect(&runner, &ui::CommandRunner::progressed, [this](int percent) { percents.push_back(percent); });
    QObject::connect(&runner, &ui::CommandRunner::answered, [this](const std::string& json) { answer = json; });
    QObject::connect(&runner, &ui::CommandRunner::failed, [this](const QString& text) { error = text.toStdString(); });
    runner.start(arguments, {}, program);
    Driver::until([this] { return answer || error; }, "the command");
  }

  void run_script(const std::string& script) {
    const std::filesystem::path program = folder.write("program", "#!/bin/sh\n" + script + '\n');
    std::filesystem::permissions(program, std::filesystem::perms::owner_all);
    run({}, program.c_str());
  }

  Folder folder;
  std::vector<int> percents;
  std::optional<std::string> answer, error;
};

}  // namespace

TEST_CASE_METHOD(RecordedRun, "the window gets progress without asking for it, and then the answer") {
  run({"compare", "--example", "small-firm", "--json"});
  CHECK(percents.back() == 100);
  CHECK_THAT(must(answer), Contains("rackcast-result/1"));
}

TEST_CASE_METHOD(RecordedRun, "an error that looks like progress or a warning reaches the window whole") {
  const std::string name = GENERATE("warning: plan", "50% plan", "progress 7", "two\nwarning: lines");
  run({"compare", name.c_str()});
  CHECK(must(error).starts_with(name + ": no such file"));
  CHECK(percents == std::vector{0});
}

TEST_CASE_METHOD(RecordedRun, "text from a library or the loader is shown as the error") {
  run_script(R"(printf 'libx.so: cannot open\n{"type":"warning","text":"w"}\n{"a": 1}\nno newline' >&2; exit 127)");
  CHECK(must(error) == "libx.so: cannot open\n{\"a\": 1}\nno newline");
}

TEST_CASE_METHOD(RecordedRun, "output that looks complete is not an answer unless the command says so") {
  run_script(R"(printf '{\n}\n'; echo '{"type":"error","text":"disk full"}' >&2; exit 1)");
  CHECK(must(error) == "disk full");
}

TEST_CASE_METHOD(RecordedRun, "a finished command has an answer, despite its status and any stray text") {
  run_script(R"(printf '[]'; printf 'stray{"type":"done","status":1}\n' >&2; exit 1)");
  CHECK(must(answer) == "[]");
}

TEST_CASE_METHOD(RecordedRun, "a command that ends silently is reported with its status") {
  run_script("exit 3");
  CHECK_THAT(must(error), Contains("status 3"));
}

}  // namespace rackcast::test
