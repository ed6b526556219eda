#include <csignal>
#include <nlohmann/json.hpp>

#include "hardware_db/support/text.hpp"
#include "tests/support/program.hpp"

namespace rackcast::test {
namespace {

/// Parses standard error. A line that is not JSON throws, which fails the test.
std::vector<nlohmann::json> messages_of(const Finished& finished) {
  std::vector<nlohmann::json> messages;
  for (const std::string_view line : split(trimmed(finished.err), '\n'))
    messages.push_back(nlohmann::json::parse(line));
  return messages;
}

/// Returns the text of a run's only message, which must be an error.
std::string only_error_of(const Finished& finished) {
  const std::vector<nlohmann::json> messages = messages_of(finished);
  REQUIRE(messages.size() == 1);
  CHECK(messages[0].at("type") == "error");
  CHECK(finished.status == 2);
  return messages[0].at("text");
}

void hide_gpus(const char* /*program*/) { ::setenv("CUDA_VISIBLE_DEVICES", "", 1); }

}  // namespace

TEST_CASE("JSON messages give progress, the result's warnings and the end, and leave the result alone") {
  const Finished plain = rackcast({"compare", "--example", "small-firm", "--json"});
  const Finished finished =
      rackcast({"compare", "--example", "small-firm", "--json", "--progress", "--messages", "json"});
  CHECK(finished.out == plain.out);
  const std::vector<nlohmann::json> messages = messages_of(finished);
  nlohmann::json warnings = nlohmann::json::array();
  int percent = -1;
  for (const nlohmann::json& message : messages) {
    if (message.at("type") == "warning") warnings.push_back(message.at("text"));
    if (message.at("type") == "progress") percent = message.at("percent");
  }
  CHECK(percent == 100);
  CHECK_FALSE(warnings.empty());
  CHECK(warnings == nlohmann::json::parse(finished.out).at("warnings"));
  CHECK(messages.back() == nlohmann::json{{"type", "done"}, {"status", 0}});
}

TEST_CASE("progress names its stages in order, never falls, and is interleaved with the finished years") {
  const Folder folder;
  const std::string plan = write_plan_with_an_outage(folder);
  const auto steps_of = [](std::vector<std::string> arguments) {
    arguments.emplace_back("--messages=json");
    std::string steps;
    std::string stage;
    int percent = 0;
    for (const nlohmann::json& message : messages_of(rackcast(arguments))) {
      if (message.at("type") == "year") steps += message.at("year").dump() + ' ';
      if (message.at("type") != "progress") continue;
      CHECK(message.at("percent") >= percent);
      percent = message.at("percent");
      if (message.at("stage") != stage) steps += (stage = message.at("stage")) + ' ';
    }
    CHECK(percent == 100);
    return steps;
  };
  CHECK(steps_of({"inspect", "--plan", plan}) == "start read audit ");
  CHECK(steps_of({"replay", "--plan", plan, "--backtest"}) == "start read replay backtest ");
  CHECK(steps_of({"sweep", "--example", "small-firm", "--set", "years=1,2"}) == "start read sweep ");
  CHECK_THAT(steps_of({"compare", "--example", "small-firm"}),
             Contains("start read prepare replay 1 2 3 ") && Contains(" price "));
}

TEST_CASE("a command that exits with 1 but has a result still reports that it is done") {
  const Finished failed = rackcast({"--messages=json", "accept", sample("probe-1-h100.json"), "--gpu", "H200-SXM"});
  CHECK(failed.status == 1);
  CHECK(messages_of(failed).back() == nlohmann::json{{"type", "done"}, {"status", 1}});
}

TEST_CASE("usage errors are JSON messages, wherever the flag stands") {
  CHECK_THAT(only_error_of(rackcast({"compare", "--bogus", "--messages", "json"})),
             Contains("--bogus\nSee rackcast compare --help"));
  CHECK_THAT(only_error_of(rackcast({"comapre", "--messages=json"})), Contains("Did you mean compare?"));
  CHECK_THAT(only_error_of(rackcast({"--messages", "json", "catalog", "set"})), Contains("KIND"));
  CHECK_THAT(only_error_of(rackcast({"--messages", "json"})), Contains("no command"));
  const Finished unknown_format = rackcast({"schema", "--messages", "xml"});
  CHECK(unknown_format.status == 2);
  CHECK(unknown_format.err.starts_with("rackcast: --messages"));
}

TEST_CASE("any text survives in a JSON message, from either program") {
  const std::string name = GENERATE("warning: a/x", "50% b/x", "two\nlines \"é\\\t/x");
  CHECK(only_error_of(rackcast({"compare", name, "--messages=json"})).starts_with(name + ": no such file"));
  const auto probe = [](const std::string& out) {
    return only_error_of(Running({"--out", out, "--messages", "json"}, hide_gpus, "rackcast-probe").finish());
  };
  CHECK(probe(name).starts_with(name + ": cannot be written"));
  CHECK_THAT(only_error_of(rackcast({"compare", "not\xff\xc3UTF-8", "--messages=json"})), Contains("UTF-8: no such"));
  CHECK_THAT(probe("not\xff\xc3UTF-8/x"), Contains("not??UTF-8/x"));
}

TEST_CASE("an interruption is a JSON message, and is not followed by done") {
  Running sweep({"sweep", "--example", "small-firm", "--set", "workload.seed=1..5000", "--messages=json"});
  REQUIRE(eventually([&] { return sweep.family().size() > 1; }));
  ::kill(sweep.id(), SIGTERM);
  const Finished stopped = sweep.finish();
  CHECK(stopped.signal == SIGTERM);
  CHECK(messages_of(stopped).back().at("type") == "interrupted");
}

TEST_CASE("the probe reports its progress and an interruption as JSON messages") {
  const Folder folder;
  Running probe({"--messages=json", "--out", folder.path() / "node.json"}, hide_gpus, "rackcast-probe");
  const std::string errors = "/proc/" + std::to_string(probe.id()) + "/fd/2";
  REQUIRE(eventually([&] {
    return std::filesystem::is_regular_file(errors) && read_file(errors).starts_with(R"({"type":"progress")");
  }));
  ::kill(probe.id(), SIGINT);
  const Finished stopped = probe.finish();
  CHECK(stopped.signal == SIGINT);
  CHECK(messages_of(stopped).front().at("percent").is_number_integer());
  CHECK(messages_of(stopped).back().at("type") == "interrupted");
}

}  // namespace rackcast::test
