#include <fmt/core.h>

#include "tests/simcore/site/small_sites.hpp"

// Each expected value follows from the page or the function of Slurm that the test names.
namespace rackcast::test {
namespace {

/// Returns how many of eight one-GPU jobs of one user start at once on four nodes.
std::ptrdiff_t started_at_once(const SchedulerConfig& config, const char* partition = "gpu") {
  Trace trace = trace_of("submit,runtime,gpus,nodes,account,user,qos,partition\n" + [&] {
    std::string rows;
    for (int job = 0; job < 8; ++job) rows += fmt::format("0,100,1,1,bio,ana,normal,{}\n", partition);
    return rows;
  }());
  return std::ranges::count(SmallReplay(trace, 4, {.policy = PolicyKind::kFifo, .config = config}).starts(), 0);
}

SlurmSite site_of_conf(const std::string& conf, const std::string& qos = "Name\n") {
  const Folder folder;
  folder.write("slurm.conf", conf);
  folder.write("sacctmgr-qos.txt", qos);
  return read_slurm_site(folder.path());
}

}  // namespace

TEST_CASE("the first limit of a kind holds: the partition's QoS, the job's QoS, the association (resource_limits)") {
  SchedulerConfig config{.associations{{.account = "bio", .limits{.gpus = 1}}}};
  CHECK(started_at_once(config) == 1);
  config.qos = {{.name = "normal", .total{.gpus = 2}}};
  CHECK(started_at_once(config) == 2);
  config.qos.push_back({.name = "wide", .total{.gpus = 5}});
  config.partitions = {{.name = "gpu", .qos = "wide"}};
  CHECK(started_at_once(config) == 5);
  config.qos[0].over_partition = true;
  CHECK(started_at_once(config) == 2);
}

TEST_CASE("limits of different kinds hold side by side (acct_policy_job_runnable_pre_select)") {
  SchedulerConfig config{.associations{{.account = "bio", .limits{.gpus = 3}, .max_jobs = 1}}};
  CHECK(started_at_once(config) == 1);
  config.qos = {{.name = "normal", .per_user{.gpus = 6, .jobs = 5}}};  // replaces MaxJobs, and not GrpTRES
  CHECK(started_at_once(config) == 3);
}

TEST_CASE("a node that a user's jobs share counts once (_get_unique_job_node_cnt)") {
  CHECK(started_at_once({.qos{{.name = "normal", .per_user{.nodes = 1}}}}) == 4);
}

TEST_CASE("a user's association for one partition does not limit another") {
  const SchedulerConfig config{.associations{{.account = "bio", .user = "ana", .partition = "debug", .max_jobs = 1},
                                             {.account = "bio", .user = "ana", .max_jobs = 6}}};
  CHECK(started_at_once(config, "debug") == 1);
  CHECK(started_at_once(config, "gpu") == 6);
}

TEST_CASE("the limits of a relative QoS are percentages, rounded down (qos.html)") {
  CHECK(started_at_once({.qos{{.name = "normal", .per_user{.gpus = 35}, .relative = true}}}) == 5);  // of 16 GPUs
}

TEST_CASE("each GPU type is billed at its own weight (assoc_mgr_tres_weighted)") {
  const Trace trace = trace_of(
      "submit,runtime,gpus,nodes,user,gpu_type\n0,1000,3,1,ana,t4\n0,1000,1,1,bo,H100\n"
      "1,100,4,1,bo,t4\n2,100,4,1,ana,t4\n");
  SchedulerSpec scheduler{.policy = PolicyKind::kFifo,
                          .config{.priority{.fair_share = 1000}, .billing{.cpu = 0, .gpu = 1}}};
  CHECK(SmallReplay(trace, 1, scheduler).starts() == Moments{0, 0, 1000, 1100});
  scheduler.config.billing.gpu_by_type = {{"h100", 50}};
  CHECK(SmallReplay(trace, 1, scheduler).starts() == Moments{0, 0, 1100, 1000});
}

TEST_CASE("backfill tests only bf_max_job_array_resv tasks of one array") {
  std::string rows = "1,0,5000,5000,3,1\n";
  for (int task = 1; task <= 30; ++task) rows += fmt::format("2_{},1,100,100,4,1\n", task);
  const Trace trace = site_jobs(rows + "3,2,100,100,1,1");
  SchedulerSpec scheduler{.config{.timers{.bf_max_job_test = 25}}};
  CHECK(SmallReplay(trace, 1, scheduler).starts().back() < 60);
  scheduler.config.timers.bf_max_job_array_resv = 30;
  CHECK(SmallReplay(trace, 1, scheduler).starts().back() > 5000);
}

TEST_CASE("backfill plans with the last end of a batch of running jobs (_will_run_test)") {
  // The jobs that end at 1,200 and 1,900 s fall into one batch, so the blocked job is planned for the later time.
  const Trace trace =
      site_jobs("1,0,100,100,1,1\n2,0,1200,1200,2,1\n3,0,1900,1900,4,1\n4,1,100,100,4,1\n5,2,1500,1500,1,1");
  SchedulerSpec scheduler;
  CHECK(SmallReplay(trace, 2, scheduler).starts().back() > 1200);
  scheduler.config.timers.bf_batch_window = Seconds(30);
  CHECK(SmallReplay(trace, 2, scheduler).starts().back() < 60);
}

TEST_CASE("CPUs are counted as read_config.c counts them") {
  const SlurmSite site = site_of_conf(
      "NodeName=a Procs=8 CPUs=16\nNodeName=b Boards=2 Sockets=4 CoresPerSocket=6\n"
      "NodeName=c Boards=2 Sockets=8 SocketsPerBoard=2 CoresPerSocket=6 ThreadsPerCore=2 CoreSpecCount=2\n"
      "NodeName=d Boards=2 CoresPerSocket=6 CpuSpecList=0-1,6 RealMemory=9000 MemSpecLimit=1000\n");
  std::vector<double> cpus;
  for (const SlurmNode& node : site.nodes) cpus.insert(cpus.end(), {node.cpus, node.system_cpus});
  CHECK(cpus == std::vector<double>{16, 0, 24, 0, 48, 4, 12, 3});
  CHECK(site.nodes.back().system_memory_mib == 1000);
}

TEST_CASE("the settings of preemption are read from slurm.conf and the table of QoS") {
  const std::string conf =
      "NodeName=a\nPreemptType=preempt/qos\nPreemptMode=SUSPEND,GANG\nAuthInfo=socket=x,cred_expire=10\n"
      "PreemptExemptTime=5\nPartitionName=p Nodes=a PreemptMode=REQUEUE GraceTime=90\n";
  const SlurmSite site = site_of_conf(conf,
                                      "Name|GraceTime|Preempt|PreemptMode|Flags\nlow|00:02:00||requeue|NoReserve\n"
                                      "high|00:00:00|low,other|cluster|OverPartQOS,Relative,DenyOnLimit\n");
  CHECK(site.config.preemption == Preemption{PreemptBy::kQos, PreemptMode::kSuspend, 5 * kMinute, Seconds(11)});
  CHECK(site.config.partitions.at(0).grace_time == Seconds(90));
  CHECK(site.config.qos.at(0) ==
        Qos{.name = "low", .preempt_mode = PreemptMode::kRequeue, .grace_time = 2 * kMinute, .no_reserve = true});
  CHECK(site.config.qos.at(1) ==
        Qos{.name = "high", .preempts{"low", "other"}, .over_partition = true, .relative = true});
  CHECK(site.ignored.empty());
  CHECK(site_of_conf(conf + "JobRequeue=0\n").config.partitions.at(0).preempt_mode == PreemptMode::kCancel);
  CHECK_THROWS_WITH(site_of_conf(conf + "PreemptMode=kill\n"), Contains("line 7") && Contains("Write OFF, CANCEL"));
}

}  // namespace rackcast::test
