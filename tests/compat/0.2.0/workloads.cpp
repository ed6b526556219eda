// Written by tests/tools/record_api.py from a release's headers. Never change it.
// clang-format off
// NOLINTBEGIN
#include "tests/compat/api_checks.hpp"

#include "workloads/trace.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
static_assert(std::is_same_v<Label, std::uint32_t>);
use([](Labels& self, std::string_view a0) -> Label { return self.intern(std::move(a0)); });
use([](const Labels& self, Label a0) -> const std::string & { return self.operator[](std::move(a0)); });
use([](const Labels& self) -> std::size_t { return self.size(); });
{ struct Released { std::string id; Seconds submit; Seconds eligible; Seconds runtime; std::optional<Seconds> time_limit; std::optional<Seconds> wait; std::optional<float> gpus; std::optional<float> cpus; std::optional<float> memory_mib; std::optional<int> nodes; Label user; Label account; Label partition; Label qos; Label name; Label job_class; Label gpu_type; Label cluster; }; RACKCAST_STARTS_AS_RELEASED(Job, id, submit, eligible, runtime, time_limit, wait, gpus, cpus, memory_mib, nodes, user, account, partition, qos, name, job_class, gpu_type, cluster) }
use([](const Trace& self) -> Seconds { return self.span(); });
use([](const Trace& self) -> bool { return self.knows_gpus(); });
use([](const Trace& self) -> bool { return self.is_gpu_work(); });
use([](Trace& self) -> void { return self.sort_by_submit(); });
use([](Trace& self, const std::string & a0, const std::function<bool (const Job &)> & a1) -> void { return self.skip_jobs(a0, a1); });
{ struct Released { std::vector<Job> jobs; Labels labels; std::string name; std::string format; std::optional<Seconds> origin; std::string time_zone; std::optional<double> machine_cpus; std::size_t rows; std::map<std::string, std::size_t> skipped; std::vector<std::string> warnings; }; RACKCAST_STARTS_AS_RELEASED(Trace, jobs, labels, name, format, origin, time_zone, machine_cpus, rows, skipped, warnings) }
use([](const Job & a0, bool a1) -> double { return size_of(a0, std::move(a1)); });
use([](double a0) -> int { return size_band(std::move(a0)); });
use([](int a0) -> std::string { return size_band_name(std::move(a0)); });
}
}

#include "workloads/waits.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { double mean; double p50; double p95; double max; }; RACKCAST_STARTS_AS_RELEASED(WaitSummary, mean, p50, p95, max) }
use([](std::vector<double> & a0, double a1) -> double { return quantile(a0, std::move(a1)); });
use([](std::vector<double> a0) -> std::optional<WaitSummary> { return summarise_waits(std::move(a0)); });
static_assert(are_numbered_in_order(WaitFrom::kSubmit, WaitFrom::kEligible));
use([](const Trace & a0, WaitFrom a1) -> std::optional<WaitSummary> { return recorded_waits(a0, std::move(a1)); });
}
}

#include "workloads/audit.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string name; std::size_t jobs; std::optional<double> gpu_hours; std::optional<double> cpu_hours; }; RACKCAST_STARTS_AS_RELEASED(Usage, name, jobs, gpu_hours, cpu_hours) }
{ struct Released { std::string trace_format; std::size_t rows; std::size_t jobs; std::map<std::string, std::size_t> skipped; std::size_t users; std::optional<std::string> first_submit; std::optional<std::string> last_submit; double span_s; std::optional<double> gpu_hours; std::optional<double> cpu_hours; std::string unit; std::optional<double> multi_node_share; double largest_job; std::optional<double> peak_in_use; std::optional<WaitSummary> observed_wait_s; std::optional<WaitSummary> observed_eligible_wait_s; std::vector<Usage> by_account; std::vector<Usage> by_size; std::vector<Usage> by_month; double load_step_s; std::vector<double> offered_load; std::vector<std::string> warnings; }; RACKCAST_STARTS_AS_RELEASED(Audit, trace_format, rows, jobs, skipped, users, first_submit, last_submit, span_s, gpu_hours, cpu_hours, unit, multi_node_share, largest_job, peak_in_use, observed_wait_s, observed_eligible_wait_s, by_account, by_size, by_month, load_step_s, offered_load, warnings) }
use([](const Trace & a0) -> Audit { return audit(a0); });
use([](const Trace & a0, bool a1) -> std::optional<double> { return recorded_peak(a0, std::move(a1)); });
use([](const Trace & a0, bool a1, double a2) -> std::optional<std::string> { return exceeds_machine(a0, std::move(a1), std::move(a2)); });
}
}

#include "workloads/readers/read_trace.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::vector<std::string> columns; std::map<std::string, std::string> map; std::optional<std::string> time_zone; std::optional<std::string> date_order; std::optional<std::string> decimal_mark; }; RACKCAST_STARTS_AS_RELEASED(ReadOptions, columns, map, time_zone, date_order, decimal_mark) }
use([]() -> std::vector<std::string> { return mappable_fields(); });
use([](const std::vector<std::filesystem::path> & a0) -> Trace { return read_trace(a0); });
use([](const std::vector<std::filesystem::path> & a0, const ReadOptions & a1) -> Trace { return read_trace(a0, a1); });
{ struct Released { std::string format; std::vector<std::string> header; std::vector<std::vector<std::string>> rows; std::map<std::string, std::string> columns; }; RACKCAST_STARTS_AS_RELEASED(Preview, format, header, rows, columns) }
use([](const std::filesystem::path & a0, const ReadOptions & a1) -> Preview { return preview_trace(a0, a1); });
use([](std::string a0, const std::string & a1) -> Trace { return parse_trace(std::move(a0), a1); });
use([](std::string a0, const std::string & a1, const ReadOptions & a2) -> Trace { return parse_trace(std::move(a0), a1, a2); });
}
}

#include "workloads/generator.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { std::string name; std::string job_class; double share; int users; int max_gpus; double median_hours; }; RACKCAST_STARTS_AS_RELEASED(GroupProfile, name, job_class, share, users, max_gpus, median_hours) }
{ struct Released { int day; int days; double factor; }; RACKCAST_STARTS_AS_RELEASED(Deadline, day, days, factor) }
{ struct Released { int seed; int days; double gpu_hours_per_month; double night_level; double weekend_level; std::vector<GroupProfile> groups; std::vector<Deadline> deadlines; }; RACKCAST_STARTS_AS_RELEASED(WorkloadProfile, seed, days, gpu_hours_per_month, night_level, weekend_level, groups, deadlines) }
(void)kMostGeneratedJobs;
use([](const WorkloadProfile & a0) -> Trace { return generate(a0); });
}
}

#include "workloads/job_class.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const JobClass& self) -> double { return self.host_share(); });
use([](const JobClass& self) -> Seconds { return self.step(); });
use([](const JobClass& self) -> Bytes { return self.all_reduce(); });
use([](const JobClass& self) -> Seconds { return self.checkpoint_interval(); });
{ struct Released { std::string id; std::string name; double tensor_share; double fp32_share; double fp64_share; double memory_share; double vram_gb; double step_s; double all_reduce_gb; double overlap; double read_mbs; double dataset_tb; double dataset_passes; double checkpoint_gb; double checkpoint_minutes; double checkpoint_days; double speed_up_power; bool divisible; std::vector<std::string> benchmarks; std::string speed_model; Provenance speed_provenance; Provenance provenance; }; RACKCAST_STARTS_AS_RELEASED(JobClass, id, name, tensor_share, fp32_share, fp64_share, memory_share, vram_gb, step_s, all_reduce_gb, overlap, read_mbs, dataset_tb, dataset_passes, checkpoint_gb, checkpoint_minutes, checkpoint_days, speed_up_power, divisible, benchmarks, speed_model, speed_provenance, provenance) }
use([](const ClassTerm& self) -> bool { return self.is_share(); });
{ struct Released { const char * key; double JobClass::* value; double least; double most; const char * label; }; RACKCAST_STARTS_AS_RELEASED(ClassTerm, key, value, least, most, label) }
use([]() -> const std::vector<ClassTerm> & { return class_terms(); });
{ struct Released { std::string id; std::optional<std::string> based_on; std::map<std::string, double> values; std::optional<bool> divisible; }; RACKCAST_STARTS_AS_RELEASED(ClassSpec, id, based_on, values, divisible) }
use([]() -> const JobClasses & { return JobClasses::built_in(); });
use([](JobClasses& self, const ClassSpec & a0) -> void { return self.apply(a0); });
use([](const std::vector<ClassSpec> & a0) -> JobClasses { return JobClasses::with(a0); });
{ struct Released : Table<JobClass> { std::string reference_gpu; }; RACKCAST_STARTS_AS_RELEASED(JobClasses, reference_gpu) }
{ struct Released { std::string job_class; std::optional<std::string> partition; std::optional<std::string> account; std::optional<std::string> user; std::optional<std::string> name; std::optional<double> min_gpus; std::optional<double> max_gpus; }; RACKCAST_STARTS_AS_RELEASED(ClassRule, job_class, partition, account, user, name, min_gpus, max_gpus) }
use([](Trace & a0, const std::vector<ClassRule> & a1) -> void { return assign_classes(a0, a1); });
}
}

#include "workloads/readers/fields.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
static_assert(std::is_same_v<Fields::Values, std::map<std::string, std::string, std::less<>>>);
use([](Fields::Values a0) { (void)Fields(std::move(a0)); });
use([](Fields::Values a0, std::string a1) { (void)Fields(std::move(a0), std::move(a1)); });
use([](const Fields& self, std::string_view a0) -> bool { return self.has(std::move(a0)); });
use([](const Fields& self) -> bool { return self.is_row(); });
use([](const Fields& self, std::string_view a0) -> std::optional<std::string> { return self.text(std::move(a0)); });
use([](const Fields& self, std::string_view a0, double a1, double a2) -> std::optional<double> { return self.number(std::move(a0), std::move(a1), std::move(a2)); });
use([](const Fields& self, std::string_view a0, int a1, int a2) -> std::optional<int> { return self.integer(std::move(a0), std::move(a1), std::move(a2)); });
use([](const Fields& self, std::string_view a0, const std::vector<std::string> & a1) -> std::optional<std::size_t> { return self.choice(std::move(a0), a1); });
use([](const Fields& self, std::string_view a0, int a1, int a2) -> int { return self.needed_integer(std::move(a0), std::move(a1), std::move(a2)); });
use([](const Fields& self, std::string_view a0) -> std::string { return self.needed_text(std::move(a0)); });
use([](Fields& self, const std::string & a0, const std::string & a1) -> void { return self.set(a0, a1); });
use([](const Fields& self, std::string_view a0, std::string_view a1) -> void { return self.fail(std::move(a0), std::move(a1)); });
{ struct Released { std::vector<std::string> header; std::vector<std::vector<std::string>> cells; std::vector<Fields> rows; }; RACKCAST_STARTS_AS_RELEASED(FieldTable, header, cells, rows) }
use([](std::string_view a0, const std::string & a1, const std::vector<std::string> & a2) -> FieldTable { return parse_table(std::move(a0), a1, a2); });
use([](std::string_view a0) -> std::string { return field_name(std::move(a0)); });
use([](std::string_view a0) -> std::string { return flag_name(std::move(a0)); });
}
}

#include "workloads/model_shape.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const ModelShape& self) -> double { return self.query_width(); });
use([](const ModelShape& self) -> double { return self.kv_width(); });
use([](const ModelShape& self) -> double { return self.mlp_matrices(); });
use([](const ModelShape& self) -> double { return self.active_ffn(); });
use([](const ModelShape& self, double a0) -> double { return self.layer_weights(std::move(a0)); });
use([](const ModelShape& self) -> double { return self.head_weights(); });
use([](const ModelShape& self) -> double { return self.embedding_weights(); });
use([](const ModelShape& self) -> double { return self.weights(); });
{ struct Released { std::string id; std::string name; int layers; int hidden; int heads; int kv_heads; int head_dim; int ffn; int vocab; bool gated_mlp; bool tied_embeddings; int experts; int active_experts; int shared_ffn; std::vector<std::string> caveats; }; RACKCAST_STARTS_AS_RELEASED(ModelShape, id, name, layers, hidden, heads, kv_heads, head_dim, ffn, vocab, gated_mlp, tied_embeddings, experts, active_experts, shared_ffn, caveats) }
use([]() -> const Table<ModelShape> & { return built_in_models(); });
use([](std::string_view a0, const std::string & a1) -> ModelShape { return parse_model_config(std::move(a0), a1); });
use([](const std::string & a0) -> bool { return is_model_file(a0); });
use([](const std::string & a0) -> ModelShape { return load_model(a0); });
}
}

#include "workloads/requests.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
{ struct Released { Seconds arrival; int input_tokens; int output_tokens; }; RACKCAST_STARTS_AS_RELEASED(ServedRequest, arrival, input_tokens, output_tokens) }
use([](const std::filesystem::path & a0) -> std::vector<ServedRequest> { return read_requests(a0); });
use([](const std::filesystem::path & a0, double a1) -> std::vector<ServedRequest> { return read_requests(a0, std::move(a1)); });
}
}

#include "workloads/random.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](std::uint64_t a0) { (void)Random(std::move(a0)); });
use([](std::uint64_t a0, std::uint64_t a1) { (void)Random(std::move(a0), std::move(a1)); });
use([](Random& self) -> double { return self.uniform(); });
use([](Random& self, std::size_t a0) -> std::size_t { return self.below(std::move(a0)); });
use([](Random& self) -> double { return self.normal(); });
}
}

#include "workloads/calendar.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Moment& self, Seconds a0) -> Seconds { return self.from(std::move(a0)); });
{ struct Released { Seconds earlier; Seconds later; }; RACKCAST_STARTS_AS_RELEASED(Moment, earlier, later) }
use([]() -> std::string { return today(); });
use([](const std::string & a0) { (void)TimeZone(a0); });
use([](const TimeZone& self, Seconds a0) -> Moment { return self.to_unix(std::move(a0)); });
use([](const TimeZone& self, Seconds a0) -> Seconds { return self.to_wall_clock(std::move(a0)); });
use([](Seconds a0) -> std::string { return iso_time(std::move(a0)); });
{ struct Released { std::string name; Seconds begin; Seconds end; }; RACKCAST_STARTS_AS_RELEASED(Period, name, begin, end) }
use([](const Trace & a0) -> std::vector<Period> { return months_of(a0); });
use([](Seconds a0, Seconds a1, std::size_t a2) { (void)Timeline(std::move(a0), std::move(a1), std::move(a2)); });
use([](Timeline& self, Seconds a0, Seconds a1, double a2) -> void { return self.add(std::move(a0), std::move(a1), std::move(a2)); });
use([](const Timeline& self) -> std::vector<double> { return self.means(); });
use([](const Timeline& self, double a0) -> std::vector<double> { return self.means(std::move(a0)); });
use([](const Timeline& self) -> Seconds { return self.step(); });
}
}

#include "workloads/job_key.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](const Job & a0) { (void)JobKey(a0); });
use([](const JobKey::Hash& self, const JobKey & a0) -> std::size_t { return self.operator()(a0); });
static_assert(std::is_same_v<decltype(JobKey::words), std::array<std::uint32_t, 8>>);
{ using here::index_jobs; }
}
}

#include "workloads/readers/cell_reader.hpp"
namespace rackcast::readers {
RACKCAST_CHECKS {
namespace here = ::rackcast::readers;
use([](std::string_view a0) -> bool { return is_blank(std::move(a0)); });
use([](const ReadOptions & a0) { (void)CellReader(a0); });
use([](CellReader& self) -> void { return self.doubt_points(); });
use([](CellReader& self, std::string_view a0) -> std::optional<double> { return self.number(std::move(a0)); });
use([](CellReader& self, std::string_view a0, std::optional<Seconds> a1) -> std::optional<Seconds> { return self.duration(std::move(a0), std::move(a1)); });
use([](CellReader& self, std::string_view a0, std::optional<Seconds> a1) -> std::optional<Moment> { return self.moment(std::move(a0), std::move(a1)); });
use([](const CellReader& self) -> bool { return self.saw_dates(); });
use([](CellReader& self, std::string_view a0, const std::string & a1) -> bool { return self.settle(std::move(a0), a1); });
}
}

#include "workloads/readers/csv_columns.hpp"
namespace rackcast::readers {
RACKCAST_CHECKS {
namespace here = ::rackcast::readers;
static_assert(are_numbered_in_order(Field::kId, Field::kUser, Field::kAccount, Field::kPartition, Field::kQos, Field::kName, Field::kClass, Field::kGpuType, Field::kSubmit, Field::kEligible, Field::kStart, Field::kEnd, Field::kWait, Field::kRuntime, Field::kTimeLimit, Field::kGpus, Field::kGpuShare, Field::kCpus, Field::kNodes, Field::kMemory));
(void)kFieldCount;
{ struct Released { std::size_t index; std::optional<double> unit; }; RACKCAST_STARTS_AS_RELEASED(Column, index, unit) }
use([](const std::vector<std::string> & a0, const std::map<std::string, std::string> & a1) { (void)CsvColumns(a0, a1); });
use([](const CsvColumns& self, readers::Field a0) -> const std::optional<Column> & { return self.operator[](std::move(a0)); });
use([](const CsvColumns& self) -> std::size_t { return self.matched(); });
use([](const CsvColumns& self) -> const std::string & { return self.complaint(); });
}
}

#include "workloads/readers/date_parser.hpp"
namespace rackcast::readers {
RACKCAST_CHECKS {
namespace here = ::rackcast::readers;
use([](const WrittenTime& self) -> std::optional<Seconds> { return self.wall_clock(); });
{ struct Released { int year; int month; int day; bool order_unknown; Seconds time_of_day; std::optional<Seconds> utc_offset; }; RACKCAST_STARTS_AS_RELEASED(WrittenTime, year, month, day, order_unknown, time_of_day, utc_offset) }
use([](std::string_view a0) -> std::optional<WrittenTime> { return parse_date(std::move(a0)); });
}
}

#include "workloads/readers/trace_builder.hpp"
namespace rackcast::readers {
RACKCAST_CHECKS {
namespace here = ::rackcast::readers;
(void)kNeverStarted;
(void)kCutShort;
use([](const std::string & a0) { (void)TraceBuilder(a0); });
use([](TraceBuilder& self, std::size_t a0) -> void { return self.at(std::move(a0)); });
use([](TraceBuilder& self, std::size_t a0, const char * a1) -> void { return self.at(std::move(a0), std::move(a1)); });
use([](const TraceBuilder& self) -> std::string { return self.place(); });
use([](TraceBuilder& self) -> Trace & { return self.trace(); });
use([](TraceBuilder& self, std::string_view a0) -> Label { return self.label(std::move(a0)); });
use([](TraceBuilder& self, Job a0) -> void { return self.add(std::move(a0)); });
use([](TraceBuilder& self, Job a0) -> void { return self.add_running(std::move(a0)); });
use([](TraceBuilder& self, Seconds a0) -> void { return self.saw_time(std::move(a0)); });
use([](TraceBuilder& self, std::string_view a0) -> void { return self.skip(std::move(a0)); });
use([](TraceBuilder& self, std::string_view a0, std::string_view a1) -> void { return self.reject(std::move(a0), std::move(a1)); });
use([](TraceBuilder& self, std::string_view a0) -> void { return self.note(std::move(a0)); });
use([](const TraceBuilder& self, std::string_view a0) -> void { return self.fail(std::move(a0)); });
use([](TraceBuilder& self, std::string_view a0) -> Trace { return std::move(self).finish(std::move(a0)); });
}
}

#include "workloads/readers/formats.hpp"
namespace rackcast::readers {
RACKCAST_CHECKS {
namespace here = ::rackcast::readers;
{ struct Released { std::string_view text; const ReadOptions & options; readers::CellReader & cells; readers::TraceBuilder & out; }; RACKCAST_STARTS_AS_RELEASED(Source, text, options, cells, out) }
use([](const readers::Source & a0) -> bool { return is_sacct_json(a0); });
use([](const readers::Source & a0) -> void { return read_sacct_json(a0); });
use([](const readers::Source & a0) -> bool { return is_lsf(a0); });
use([](const readers::Source & a0) -> void { return read_lsf(a0); });
use([](const readers::Source & a0) -> bool { return is_pbs(a0); });
use([](const readers::Source & a0) -> void { return read_pbs(a0); });
use([](const readers::Source & a0) -> bool { return is_swf(a0); });
use([](const readers::Source & a0) -> void { return read_swf(a0); });
use([](const readers::Source & a0) -> bool { return is_sacct_text(a0); });
use([](const readers::Source & a0) -> void { return read_sacct_text(a0); });
use([](const readers::Source & a0) -> void { return read_csv(a0); });
use([](const readers::Source & a0, std::size_t a1, Preview & a2) -> void { return preview_table(a0, std::move(a1), a2); });
(void)kSacctAdvice;
}
}

#include "workloads/readers/gzip.hpp"
namespace rackcast::readers {
RACKCAST_CHECKS {
namespace here = ::rackcast::readers;
use([](const std::filesystem::path & a0) -> std::string { return read_bytes(a0); });
use([](const std::filesystem::path & a0) -> std::string { return read_start(a0); });
}
}

#include "workloads/readers/merge.hpp"
namespace rackcast::readers {
RACKCAST_CHECKS {
namespace here = ::rackcast::readers;
{ struct Released { Trace trace; bool has_unique_ids; bool omits_gpus; }; RACKCAST_STARTS_AS_RELEASED(Part, trace, has_unique_ids, omits_gpus) }
use([](std::vector<Part> a0) -> Trace { return merge(std::move(a0)); });
}
}

#include "workloads/readers/pbs.hpp"
namespace rackcast::readers {
RACKCAST_CHECKS {
namespace here = ::rackcast::readers;
{ struct Released { double chunks; double cpus; double gpus; }; RACKCAST_STARTS_AS_RELEASED(PbsRequest, chunks, cpus, gpus) }
use([](std::string_view a0) -> readers::PbsRequest { return parse_pbs_request(std::move(a0)); });
}
}

#include "workloads/readers/rows.hpp"
namespace rackcast::readers {
RACKCAST_CHECKS {
namespace here = ::rackcast::readers;
use([](std::string_view a0) { (void)Lines(std::move(a0)); });
use([](Lines& self) -> bool { return self.next(); });
use([](Lines& self) -> bool { return self.extend(); });
use([](const Lines& self) -> std::string_view { return self.line(); });
use([](const Lines& self) -> std::size_t { return self.number(); });
use([](const Lines& self) -> bool { return self.is_last(); });
use([](char a0) { (void)QuotedRow(std::move(a0)); });
use([](QuotedRow& self, readers::Lines & a0) -> const std::vector<std::string_view> & { return self.split(a0); });
use([](std::string_view a0) -> bool { return is_empty_row(std::move(a0)); });
use([](std::string_view a0) -> std::string { return column_key(std::move(a0)); });
use([](std::string_view a0) -> std::size_t { return most_rows(std::move(a0)); });
}
}

#include "workloads/readers/slurm_values.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](std::string_view a0) -> std::optional<Seconds> { return parse_slurm_time(std::move(a0)); });
use([](std::string_view a0, Bytes a1) -> std::optional<Bytes> { return parse_size(std::move(a0), std::move(a1)); });
use([](std::string_view a0) -> double { return gpu_share_of(std::move(a0)); });
use([](Tres& self, std::string_view a0, double a1) -> void { return self.add(std::move(a0), std::move(a1)); });
use([](const Tres& self) -> double { return self.gpus(); });
use([](const Tres& self) -> bool { return self.names_gpus(); });
use([](std::string_view a0) -> Tres { return Tres::parse(std::move(a0)); });
use([](std::string_view a0) -> Tres { return Tres::parse_gres(std::move(a0)); });
static_assert(std::is_same_v<decltype(Tres::cpus), std::optional<double>>);
static_assert(std::is_same_v<decltype(Tres::nodes), std::optional<double>>);
static_assert(std::is_same_v<decltype(Tres::memory), std::optional<Bytes>>);
static_assert(std::is_same_v<decltype(Tres::gpu_type), std::string>);
static_assert(std::is_same_v<decltype(Tres::has_shards), bool>);
use([](std::string_view a0, const std::function<void (std::string_view, double)> & a1) -> void { return for_each_gres_gpu(std::move(a0), a1); });
}
}

#include "workloads/readers/sacct_job.hpp"
namespace rackcast::readers {
RACKCAST_CHECKS {
namespace here = ::rackcast::readers;
use([](Job & a0, const Tres & a1, readers::TraceBuilder & a2) -> void { return take_resources(a0, a1, a2); });
use([](Job & a0, const Tres & a1, const Tres & a2, readers::TraceBuilder & a3) -> void { return take_gpu_type(a0, a1, a2, a3); });
}
}

#include "workloads/readers/sacct_rows.hpp"
namespace rackcast::readers {
RACKCAST_CHECKS {
namespace here = ::rackcast::readers;
use([](std::string_view a0, const std::vector<std::string> & a1) -> std::optional<SacctRows> { return SacctRows::open(std::move(a0), a1); });
use([](const SacctRows& self) -> const std::vector<std::string> & { return self.header(); });
use([](const SacctRows& self, std::string_view a0) -> std::optional<std::size_t> { return self.column(std::move(a0)); });
use([](const SacctRows& self) -> bool { return self.is_fixed_width(); });
use([](SacctRows& self) -> bool { return self.next(); });
use([](const SacctRows& self) -> const std::vector<std::string_view> & { return self.cells(); });
use([](const SacctRows& self) -> std::string_view { return self.text(); });
use([](const SacctRows& self) -> std::size_t { return self.line_number(); });
}
}

#include "workloads/resample.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](Trace & a0, double a1, int a2) -> void { return resample(a0, std::move(a1), std::move(a2)); });
use([](Trace & a0, std::uint64_t a1) -> void { return redraw(a0, std::move(a1)); });
}
}

#include "workloads/trace_export.hpp"
namespace rackcast {
RACKCAST_CHECKS {
namespace here = ::rackcast;
use([](Trace & a0) -> void { return anonymise(a0); });
use([](const Trace & a0) -> std::string { return to_csv(a0); });
use([](std::string_view a0) -> std::string { return csv_cell(std::move(a0)); });
}
}

int main() {}
// NOLINTEND
