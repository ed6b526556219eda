#include <zlib.h>

#include "tests/support/program.hpp"

namespace rackcast::test {
namespace {

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  all.reserve(text.size() * times);
  for (; times > 0; --times) all += text;
  return all;
}

void check_refusal(const std::vector<std::string>& arguments, const std::string& words) {
  const Finished refused = rackcast(arguments);
  CAPTURE(arguments);
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains(words));
}

}  // namespace

TEST_CASE("a file with no end, or one that is too large, is refused") {
  check_refusal({"compare", "/dev/zero"}, "/dev/zero: larger than 64 MiB");
  check_refusal({"inspect", "/dev/zero"}, "/dev/zero: line 1: longer than 16 MiB");
  const Folder folder;
  const auto sparse = folder.write("jobs.csv", "submit,runtime\n0,1\n");
  std::filesystem::resize_file(sparse, std::uintmax_t{7} << 30U);
  check_refusal({"inspect", sparse}, "jobs.csv: line 3: longer than 16 MiB");
  std::filesystem::resize_file(sparse, std::uintmax_t{9} << 30U);
  check_refusal({"inspect", sparse}, "more than 8 GiB. Split it");
}

TEST_CASE("a gzip bomb is refused") {
  const Folder folder;
  const std::string path = folder.path() / "bomb.gz";
  const std::string mebibyte(1U << 20U, '\n');
  gzFile file = gzopen(path.c_str(), "wb");
  for (int count = 0; count < 70; ++count) gzwrite(file, mebibyte.data(), 1U << 20U);
  gzclose(file);
  check_refusal({"inspect", path}, "bomb.gz: unpacks to more than 400 times its size");
}

TEST_CASE("JSON that is too deep or too wide is refused") {
  const Folder folder;
  check_refusal({"compare", folder.write("a.json", repeated("[", 100'000))}, "nested more than 32 deep");
  check_refusal({"inspect", folder.write("b.json", repeated("{\"a\":", 100'000))}, "nested more than 64 deep");
  check_refusal({"compare", folder.write("c.json", '[' + repeated("0,", 2'000'000) + "0]")}, "2,000,000 values");
  check_refusal({"inspect", folder.write("d.json", R"({"jobs": [{"x": [)" + repeated("0,", 50'000) + "0]}]}")},
                "one record holds over 50,000 values");
}

TEST_CASE("a job's steps count against no limit, and what follows them is read") {
  const Trace trace = trace_of(R"({"jobs": [{"steps": [)" + repeated(R"({"user": "step", "n": [1]},)", 30'000) +
                               R"({}], "user": "ann", "time": {"submission": 9, "start": 9, "elapsed": 1}}]})");
  CHECK(trace.labels[trace.jobs.at(0).user] == "ann");
}

TEST_CASE("too many candidates, nodes, includes or columns are refused") {
  const Folder folder;
  const std::string trace = folder.write("jobs.csv", "submit,runtime,gpus\n0,1,1\n");
  const auto plan = [&](const std::string& candidates) {
    return folder.write(
        "plan.json",
        R"({"format": "rackcast-plan/1", "workload": {"trace": "jobs.csv"}, "candidates": [)" + candidates + "]}");
  };
  check_refusal({"compare", plan(repeated("{},", 2000) + "{}")}, "candidates: found 2,001 items. Keep at most 2,000");
  check_refusal({"compare", plan(R"({"nodes": [)" + repeated("{},", 100) + "{}]}")}, "candidates[0].nodes: found 101");
  folder.write("slurm.conf", "NodeName=a[1-150000]\nNodeName=b[1-150000]\n");
  check_refusal({"replay", trace, "--slurm", folder.path()}, "line 2: NodeName: this brings the nodes to over 200,000");
  folder.write("slurm.conf", repeated("Include a.conf\n", 40));
  folder.write("a.conf", repeated("Include b.conf\n", 40));
  folder.write("b.conf", "");
  check_refusal({"replay", trace, "--slurm", folder.path()}, "over 1,000 files");
  check_refusal(
      {"estimate", "training", "--cases", folder.write("cases.csv", "gpu" + repeated(",", 20'000) + "\nL4\n")},
      "16,384 columns");
}

TEST_CASE("NaN, infinite and absurd numbers are refused where they enter") {
  const std::string value = GENERATE("nan", "inf", "-inf", "1e308", "-1");
  const Folder folder;
  const std::string trace = folder.write("jobs.csv", "submit,runtime,gpus\n0,1,1\n");
  check_refusal({"replay", trace, "--nodes", "1", "--gpus-per-node=" + value}, "--gpus-per-node");
  check_refusal({"optimize", "--budget=" + value}, "--budget");
  check_refusal({"optimize", "--burst-after-hours=" + value}, "burst");
  check_refusal({"estimate", "inference", "--model", "llama-3-8b", "--gpu", "L4", "--concurrency=" + value},
                "--concurrency");
  check_refusal({"sweep", "--set", "site.pue=" + value}, "site.pue");
  check_refusal({"catalog", "set", "--plan", folder.write("plan.json", rackcast({"example"}).out), "--currency", "EUR",
                 "--", "gpu", "L4", "price", value},
                "price");
  check_refusal({"inspect", folder.write("bad.csv", "submit,gpus,runtime\n0,1," + value + '\n')},
                "bad.csv: no job could be read");
}

}  // namespace rackcast::test
