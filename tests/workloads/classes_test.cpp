#include "tests/support/helpers.hpp"
#include "workloads/models/job_class.hpp"

namespace rackcast::test {

TEST_CASE("the first rule that a job meets gives it its class, over the trace's own") {
  Trace trace = trace_of(
      "submit,runtime,gpus,partition,account,name,class\n0,1,16,long,chem,GMX-run,\n1,1,16,long,nlp,a,mcmc\n"
      "2,1,1,short,nlp,b,\n3,1,1,long,nlp,c,mcmc\n4,1,1,long,nlp,d,\n");
  assign_classes(trace, {{.job_class = "molecular-dynamics", .account = "chem", .name = "gmx*"},
                         {.job_class = "llm-training", .min_gpus = 16},
                         {.job_class = "interactive", .partition = "short", .max_gpus = 1},
                         {.job_class = "fp64-simulation", .user = "nobody"}});
  std::string classes;
  for (const Job& job : trace.jobs) classes += trace.labels[job.job_class] + ';';
  CHECK(classes == "molecular-dynamics;llm-training;interactive;mcmc;;");
  CHECK_THAT(joined(trace.warnings), Contains("rule 4 (fp64-simulation) decides no job") && !Contains("rule 3"));
}

TEST_CASE("a class says whether its speed is fitted, assumed or the user's own") {
  const JobClasses classes =
      JobClasses::with({{"mine", "mcmc", {{"fp64_share", 0.3}}}, {"llm-finetune", {}, {{"vram_gb", 70}}}});
  CHECK(classes.at("mcmc").speed_provenance.is_estimate());
  CHECK(classes.at("mine").speed_provenance.grade == "plan");
  CHECK(classes.at("mine").fp64_share == 0.3);
  CHECK_FALSE(classes.at("mine").divisible);
  CHECK(classes.at("llm-finetune").speed_provenance.grade == "fitted");
  CHECK(classes.at("llm-finetune").provenance.grade == "plan");
}

}  // namespace rackcast::test
