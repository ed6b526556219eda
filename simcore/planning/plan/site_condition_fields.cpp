// The plan keys under "scheduler" for preemption, maintenance and outages.
#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/sections.hpp"
#include "workloads/readers/date_parser.hpp"

namespace rackcast::sections {
namespace {

void check_outage_start(const JsonField& json, const FieldScope& scope) {
  const std::string& start = scope.get<OutageSpec>().start;
  const auto written = readers::parse_date(start);
  if (!to_number(start) && (!written || written->order_unknown || !written->wall_clock()))
    json.fail(in_quotes(start) +
              " is not a time with a clear order of day and month. Write it as in 2026-03-01T08:00.");
}

void check_window_fits(const JsonField& json, const FieldScope& scope) {
  const auto& maintenance = scope.get<MaintenanceSpec>();
  if (maintenance.hours > 12 * maintenance.every_days)
    json.fail("this is over half of the time from one window to the next. Shorten it, or make the windows rarer.");
}

}  // namespace

FieldChoices preempt_modes() {
  return {{"off", "Never preempted"},
          {"requeue", "Requeued", "The job goes back to the queue, and loses the work since its last checkpoint."},
          {"cancel", "Cancelled", "The job ends. In a forecast, its user submits it again."},
          {"suspend", "Suspended", "The job gives up its cores and keeps its GPUs and memory, as in Slurm."}};
}

TableOf<Preemption> preemption_fields() {
  TableOf<Preemption> t;
  t.add("by", &Preemption::by, "Preemption")
      .one_of("kind of preemption", {{"none", "None"},
                                     {"qos", "By QoS", "A QoS preempts those that it lists."},
                                     {"partition", "By partition tier", "A partition preempts those of a lower tier."}})
      .by_default("as the QoS, partitions or trace show")
      .help("What decides which jobs may preempt which.");
  t.add("mode", &Preemption::mode, "Preempted jobs are")
      .one_of("mode", preempt_modes())
      .help("What happens to a preempted job, unless its QoS or partition says otherwise.");
  t.add("exempt_minutes", &Preemption::exempt_time, "Exempt time")
      .duration(kMinute, "min", 0)
      .advanced()
      .help("How long a job runs before it can be preempted.");
  t.add("requeue_delay_seconds", &Preemption::requeue_delay, "Requeue delay")
      .duration(kSecond, "s", 1)
      .advanced()
      .help("How long a requeued job is held before it is eligible again.");
  t.add("retry_delay_seconds", &Preemption::retry_delay, "Retry delay")
      .duration(kSecond, "s", 1)
      .advanced()
      .help("The shortest time between two rounds of preemption for the same job, under Slurm's policies.");
  t.add("youngest_first", &Preemption::youngest_first, "Preempt the youngest job first")
      .advanced()
      .help("Otherwise the lowest QoS or tier goes first, and then the job with the fewest nodes.");
  return t;
}

TableOf<MaintenanceSpec> maintenance_fields() {
  TableOf<MaintenanceSpec> t;
  t.add("every_days", &MaintenanceSpec::every_days, "Interval")
      .unit("days")
      .range(1, 3650)
      .always_written()
      .help("The time from the start of one window to the start of the next.");
  t.add("hours", &MaintenanceSpec::hours, "Length")
      .unit("h")
      .range(0.01, 1000)
      .always_written()
      .check(check_window_fits)
      .help("The length of one window.");
  return t;
}

TableOf<OutageSpec> outage_fields() {
  TableOf<OutageSpec> t;
  t.add("start", &OutageSpec::start, "Start")
      .required()
      .any_scalar()
      .check(check_outage_start)
      .help("A time in the trace's time zone, such as 2026-03-01T08:00, or seconds for a trace without dates.");
  t.add("hours", &OutageSpec::hours, "Length").unit("h").range(0, 100'000).required().help("How long it lasted.");
  t.add("share", &OutageSpec::share, "Nodes").percentage().range(0, 1).help("The share of the nodes that it took.");
  t.add("kind", &OutageSpec::kind, "Kind")
      .one_of(
          "kind of outage",
          {{"maintenance", "Maintenance", "It was announced, so jobs that would have reached into it were held."},
           {"unplanned", "Unplanned"},
           {"not-installed", "Nodes not installed", "The nodes had not arrived or were gone. Forecasts leave it out."}})
      .help("Why the nodes were out of service.");
  return t;
}

}  // namespace rackcast::sections
