#include <regex>

#include "hardware_db/support/text.hpp"
#include "tests/support/program.hpp"

namespace rackcast::test {

TEST_CASE("an installed copy does the main job from anywhere, and completes words in bash") {
  const Folder folder;
  const auto prefix = folder.path() / "a prefix";
  const std::string build = os::own_program().parent_path().parent_path();
  REQUIRE(must(os::call({RACKCAST_CMAKE, "--install", build, "--prefix", prefix})).status == 0);
  const auto installed = [&](std::vector<std::string> arguments) {
    return Running(
               std::move(arguments), [&](const char*) { std::filesystem::current_path(folder.path()); },
               prefix / "bin/rackcast")
        .finish();
  };
  CHECK(installed({"start", sample("jobs-1.csv"), "--out", "plan.json"}).status == 0);
  CHECK_THAT(installed({"compare", "plan.json"}).out, Contains("Recommendation"));
  if (std::filesystem::exists(build + "/bin/rackcast-desktop")) {
    CHECK(installed({"export", "plan.json", "--out", "report.pdf"}).status == 0);
    CHECK(read_file(folder.path() / "report.pdf").starts_with("%PDF"));
    CHECK_THAT(read_file(prefix / "share/applications/rackcast.desktop"), Contains("application/x-rackcast-plan"));
  }
  const std::string script = R"(source "$1/share/bash-completion/completions/rackcast"
      COMP_WORDS=(rackcast export --document sp); COMP_CWORD=3; _rackcast "$1/bin/rackcast"; echo "${COMPREPLY[@]}")";
  CHECK(must(os::call({"bash", "-c", script, "bash", prefix})).text == "spec\n");
  CHECK_THAT(must(os::call({"gzip", "-dc", prefix / "share/man/man1/rackcast.1.gz"})).text, Contains(".TH RACKCAST"));
}

TEST_CASE("completion offers commands, flags and ids, and leaves files to the shell") {
  const auto offered = [](std::vector<std::string> words) {
    words.insert(words.begin(), "--complete");
    return rackcast(words).out;
  };
  CHECK(offered({"ca"}) == "cache\ncatalog\ncalibrate\n");
  CHECK(offered({"swee"}) == "sweep\n");
  CHECK(offered({"estimate", ""}) == "training\ninference\n");
  CHECK(offered({"compare", "plan.json", "--dr"}) == "--draws\n");
  CHECK(offered({"estimate", "training", "--gpu", "H100-S"}) == "H100-SXM\n");
  CHECK(offered({"export", "--paper", ""}) == "a4\nletter\n");
  CHECK(offered({"example", "sm"}) == "small-firm\n");
  CHECK(offered({"compare", ""}).empty());
  CHECK(offered({"export", "--out", ""}).empty());
}

TEST_CASE("the man page has every flag of every command") {
  const std::string page = std::regex_replace(rackcast({"--man-page"}).out, std::regex(R"(\\-)"), "-");
  const std::string commands = rackcast({"--complete", ""}).out;
  REQUIRE(split(commands, '\n').size() > 15);
  for (const std::string_view command : split(trimmed(commands), '\n')) {
    const std::string section = page.substr(page.find(".SS \"rackcast " + std::string(command)));
    const std::string help = rackcast({std::string(command), "--help"}).out;
    const std::regex flag("\n  (--[a-z-]+)");
    for (std::sregex_iterator found(help.begin(), help.end(), flag); found != std::sregex_iterator(); ++found)
      CHECK(contains(section, "\\fB" + found->str(1) + "\\fP"));
  }
}

}  // namespace rackcast::test
