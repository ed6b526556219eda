#include "simcore/calibration/calibrate.hpp"
#include "simcore/compat/acceptance.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {
namespace {

std::optional<double> value_of(const Profile& profile, const std::string& id, const std::string& field) {
  for (const MeasuredValue& value : profile.values) {
    if (value.id == id && value.field == field) return value.fitted.value;
  }
  return std::nullopt;
}

Profile profile_of(const std::string& text, const CalibrationOptions& options = {}) {
  return calibrate({parse_readings(text, "out.txt")}, options, catalog());
}

/// As nccl-tests prints a collective whose time is a latency and the size over a rate.
std::string nccl_table(int ranks, double bus_gbs, double latency_us, double bus_factor = 0, const char* wrong = "0") {
  const double factor = bus_factor > 0 ? bus_factor : 2.0 * (ranks - 1) / ranks;
  std::string text = "#  size  count  type  redop  root  time  algbw  busbw #wrong  time  algbw  busbw #wrong\n";
  for (int power = 3; power <= 33; ++power) {
    const double size = std::ldexp(1, power);
    const double us = latency_us + size * factor / bus_gbs / 1e3;
    const std::string timing =
        fmt::format("{:.2f} {:.2f} {:.2f} {}", us, size / us / 1e3, factor * size / us / 1e3, wrong);
    text += fmt::format("  {:.0f} {:.0f} float sum -1 {} {}\n", size, size / 4, timing, timing);
  }
  return text;
}

std::string nccl_devices(int nodes, int per_node) {
  std::string text;
  for (int rank = 0; rank < nodes * per_node; ++rank)
    text += fmt::format("#  Rank {} Group 0 Pid 7 on node{} device {} [0000:1b:00] NVIDIA H100 80GB HBM3\n", rank,
                        rank / per_node, rank % per_node);
  return text;
}

std::string fio_job(const char* direction, double gbs, const char* options = R"("direct": "1")", int group = 0) {
  return fmt::format(
      R"({{"jobname": "j", "groupid": {}, "error": 0, "job options": {{{}}}, "{}": {{"bw_bytes": {}, "iops": {}}}}})",
      group, options, direction, gbs * 1e9, gbs * 1e9 / (1 << 20));
}

std::string fio_file(const std::string& jobs) {
  return "note: a warning {first}\n{\n\"fio version\": \"fio-3.36\", \"jobs\": [" + jobs + "]\n}\n";
}

}  // namespace

TEST_CASE("an all-reduce across nodes gives the rate of a NIC, once the fabric is named") {
  const std::string text = nccl_devices(4, 8) + nccl_table(32, 8 * 40, 400);
  CHECK_THAT(joined(profile_of(text).notes), Contains("--fabric"));
  const Profile profile = profile_of(text, {.fabric = "ib-ndr-400"});
  CHECK(must(value_of(profile, "ib-ndr-400", "payload_gbs")) == Approx(40).epsilon(0.005));
  CHECK(value_of(profile, "ib-ndr-400", "latency_us") > 5);
  CHECK_THAT(joined(profile_of(text, {.fabric = "ib-hdr-200"}).flags),
             Contains("above the peak of 8 NICs of ib-hdr-200"));
  CHECK(must(value_of(profile_of(nccl_devices(4, 1) + nccl_table(4, 4, 900), {.fabric = "tcp-100"}), "tcp-100",
                      "payload_gbs")) == Approx(4).epsilon(0.005));
}

TEST_CASE("a bare table gives its ranks by its bus factor, and asks for its nodes") {
  const std::string text = nccl_table(8, 300, 30);
  CHECK(parse_readings(text, "out.txt").readings.at(0).ranks == 8);
  CHECK_THAT(joined(profile_of(text).notes), Contains("--nodes"));
  CHECK(must(value_of(profile_of(text, {.gpu = "A100-SXM-80", .nodes = 1}), "A100-SXM-80", "link_latency_us")) ==
        Approx((30 - 0.6856) / 14).epsilon(0.02));
}

TEST_CASE("other collectives, wrong sums and broken rows never pass as an all-reduce") {
  const std::string scatter = nccl_devices(1, 8) + nccl_table(8, 300, 30, 7.0 / 8);
  CHECK_THROWS_WITH(parse_readings(scatter, "out.txt"), Contains("out.txt: there is no table of an all-reduce"));
  const Readings both = parse_readings(scatter + "# Collective test starting: all_reduce_perf\n" + nccl_devices(1, 8) +
                                           nccl_table(8, 300, 30) + " 64 16 float sum -1 3\n",
                                       "out.txt");
  CHECK(both.readings.size() == 31);
  CHECK_THAT(joined(both.notes), Contains("is no all-reduce") && Contains("1 row is broken, and left out: line 82"));
  const Profile wrong = profile_of(nccl_devices(1, 8) + nccl_table(8, 300, 30, 0, "4"));
  CHECK(wrong.values.empty());
  CHECK_THAT(joined(wrong.flags), Contains("wrong sums"));
}

TEST_CASE("perftest's rates are read in each unit and direction") {
  const auto rate = [](const char* title, const char* unit, const char* average) {
    const std::string text = fmt::format(
        " RDMA_Write {}BW Test\n Link type : Ethernet\n #bytes #iterations BW peak[{}] BW average[{}] MsgRate[Mpps]\n "
        "65536 5000 0.00 {} 0.18\n",
        title, unit, unit, average);
    return must(value_of(profile_of(text), "roce-100", "payload_gbs"));
  };
  CHECK(rate("", "Gb/sec", "96.00") == Approx(12));
  CHECK(rate("", "MiB/sec", "11000") == Approx(11.534336));
  CHECK(rate("Bidirectional ", "Gb/sec", "192.00") == Approx(12));
}

TEST_CASE("nodes that print one host name are told apart by their repeated devices") {
  const auto nodes_of = [](const auto& device) {
    std::string text;
    for (int rank = 0; rank < 12; ++rank)
      text += fmt::format("#  Rank {} Pid 7 on gpu device {} A100\n", rank, device(rank));
    return parse_readings(text + nccl_table(12, 90, 40), "out.txt").readings.at(0).nodes;
  };
  CHECK(nodes_of([](int rank) { return fmt::format("{0} [0000:{0}8:00]", rank % 4); }) == 3);
  CHECK(nodes_of([](int rank) { return fmt::format("0 [0000:{}8:00]", rank % 6); }) == 2);  // each rank sees one GPU
  CHECK_FALSE(nodes_of([](int) { return "0 [0x00]"; }));
}

TEST_CASE("perftest's report of each direction is not halved as their sum is") {
  const auto table = [](const char* title, double gbps) {
    return fmt::format(
        "{}\n #bytes #iterations BW peak[Gb/sec] BW average[Gb/sec] MsgRate[Mpps]\n 65536 5000 0 {} 0.1\n", title,
        gbps);
  };
  const std::string text =
      table("RDMA_Write Bidirectional BW Test", 784) + table(" Local results: ", 392) + table(" Remote results: ", 392);
  CHECK(must(value_of(profile_of(text, {.fabric = "ib-ndr-400"}), "ib-ndr-400", "payload_gbs")) == Approx(49));
}

TEST_CASE("fio's total is all bytes over the longest run time") {
  const auto job = [](double gbs, int ms) {
    return fmt::format(R"({{"jobname": "j", "groupid": 0, "error": 0, "read": {{"bw_bytes": {}, "runtime": {}}}}})",
                       gbs * 1e9, ms);
  };
  // 20 GB in 5 s and 20 GB in 20 s.
  CHECK(parse_readings(fio_file(job(4, 5000) + ',' + job(1, 20000)), "out.txt").readings.at(0).rate() == Approx(2e9));
}

TEST_CASE("the last report of each run of fio counts, and an option may be set twice") {
  const auto report = [](const char* direction, double gbs) {
    return fio_file(
        fio_job(direction, gbs, fmt::format(R"("direct": "0", "direct": "1", "rw": "{}")", direction).c_str()));
  };
  const std::string text = report("read", 2) + report("read", 3) + report("write", 1);
  const Readings all = parse_readings(text + report("write", 5).substr(0, 80), "out.txt");
  REQUIRE(all.readings.size() == 2);
  CHECK(all.readings[0].rate() == Approx(3e9));
  CHECK(all.readings[0].caveat.empty());
  CHECK(all.readings[1].rate() == Approx(1e9));
  CHECK_THAT(joined(all.notes), Contains("cut short"));
  CHECK_THROWS_WITH(parse_readings(text.substr(0, 80), "out.txt"), Contains("broken JSON") && Contains("line 3"));
}

TEST_CASE("fio's jobs add up within a group, and give a tier its rates") {
  const std::string text =
      fio_file(fio_job("read", 3) + ',' + fio_job("read", 5) + ',' + fio_job("write", 2, R"("direct": "1")", 1));
  CHECK(profile_of(text).values.empty());
  const Profile profile = profile_of(text, {.tier = "nfs-nvme", .tier_tb = 400});  // two servers
  CHECK(must(value_of(profile, "nfs-nvme", "read_gbs")) == Approx(4));
  CHECK(must(value_of(profile, "nfs-nvme", "write_gbs")) == Approx(1));
  CHECK(must(value_of(profile_of(fio_file(fio_job("read", 6, R"("direct": "1", "filename": "/dev/nvme1n1")"))),
                      "local-nvme", "read_gbs")) == Approx(6));
  const Profile cached = profile_of(fio_file(fio_job("read", 30, "")), {.tier = "nfs-hdd"});
  CHECK(cached.values.empty());
  CHECK_THAT(joined(cached.notes), Contains("page cache"));
}

TEST_CASE("what is no measurement, or is cut short, is refused with the way out") {
  CHECK_THROWS_WITH(parse_readings("JobID|User\n", "jobs.txt"),
                    Contains("jobs.txt: this is no measurement") && Contains("nvidia-smi -q -x"));
  CHECK_THROWS_WITH(parse_readings("<nvidia_smi_log>\n<gpu>\n", "smi.xml"), Contains("smi.xml: line 2: broken XML"));
  CHECK_THROWS_WITH(parse_readings("\tGPU0\tGPU1\tCPU Affinity\nGPU0\tX\tNV4\t0\n", "topo.txt"),
                    Contains("lacks some of its rows"));
  CHECK_THROWS_WITH(parse_readings(R"({"format": "rackcast-probe/2"})", "node.json"), Contains("newer probe"));
}

TEST_CASE("real tools' output gives the figures that it shows") {
  const auto folder = reference_data("data/tool-output");
  if (!folder) return;
  const auto read = [&](const char* name) { return load_readings({*folder / name}); };
  const auto rate = [&](const char* name) {
    return calibrate(read(name), {}, catalog()).curves.at(0).fit.rate.value / 1e9;
  };
  // Each is the last row of its table.
  CHECK(rate("nccl_allreduce_2node_a100_ib.txt") == Approx(100.90).epsilon(0.02));
  CHECK(rate("nccl_allreduce_8xa100_old_format.txt") == Approx(134.44).epsilon(0.02));
  CHECK(rate("ib_write_bw_all_sizes.txt") == Approx(8388608 * 0.002905e-3).epsilon(0.01));
  CHECK(rate("fio_nvme.json") == Approx(0.348743777));
  CHECK(read("nccl_allreduce_2node_a100_ib.txt")[0].readings.at(0).nodes == 2);
  CHECK(calibrate(read("fio_nvme.json"), {}, catalog()).values.empty());  // its blocks are of 4 KiB
  CHECK(read("nvidia_smi_topo_4xa100pcie.txt")[0].nvlink_pairs == std::pair(2, 6));
  CHECK(read("nvidia_smi_q_x_a100-sxm4-v12.xml")[0].gpus.at(0).memory_gib == 80);
  CHECK(read("nvidia_smi_q_x_a10g.xml")[0].gpus.at(0).idle_w == 25.58);
  const Acceptance narrow = accept(read("nvidia_smi_q_x_a10g.xml"), {}, catalog());
  CHECK(std::ranges::find(narrow.lines, "fail", &AcceptanceLine::result)->found == "x8");
}

}  // namespace rackcast::test
