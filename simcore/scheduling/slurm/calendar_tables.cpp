// Reads sacctmgr's tables of node events and of reservations.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/scheduling/slurm/sacctmgr.hpp"
#include "simcore/scheduling/slurm/sacctmgr_table.hpp"
#include "workloads/readers/cell_reader.hpp"
#include "workloads/readers/slurm/slurm_values.hpp"

namespace rackcast::slurm {
namespace {

const Setting* first_cell(const Statement& row, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (const Setting* cell = find_setting(row, key)) return cell;
  }
  return nullptr;
}

class CalendarTable {
 public:
  CalendarTable(const std::filesystem::path& file, const char* subject, const std::string& cluster, SlurmSite& site)
      : file_(file), site_(site), rows_(read_table(file, {"TimeStart", "Start"}, subject, cluster)) {
    site.calendar.has_tables = true;
    for (std::size_t node = 0; node < site.nodes.size(); ++node) index_[site.nodes[node].name] = node;
    // A first pass over the times finds the order of day and month, if a spreadsheet has rewritten them.
    for (const Statement& row : rows_) {
      for (const Setting& cell : row) {
        if (cell.key.ends_with("start") || cell.key.ends_with("end")) (void)cells_.moment(cell.value, kSecond);
      }
    }
    try {
      (void)cells_.settle("", file.string());
    } catch (const InputError&) {
      throw InputError(file.string(),
                       "its dates do not show whether the day or the month comes first. Use the file as "
                       "sacctmgr wrote it, with dates such as 2026-03-01T08:00:00.");
    }
  }

  [[nodiscard]] const std::vector<Statement>& rows() const { return rows_; }

  RecordedOutage times_of(const Statement& row) {
    const Setting* start = first_cell(row, {"timestart", "start"});
    const Setting* end = first_cell(row, {"timeend", "end"});
    if (start == nullptr) throw InputError(row.front().place, "this row has no start time. Add it, or remove the row.");
    const RecordedOutage outage{time_in(*start),
                                end == nullptr || readers::is_blank(end->value) ? kNever : time_in(*end)};
    // Local time goes back by an hour in autumn.
    if (outage.end + kHour < outage.begin) start->fail("this is after the row's end. Correct one of the two.");
    return outage;
  }

  std::vector<std::size_t> nodes_in(const Setting& list) {
    std::vector<std::size_t> nodes;
    for (const std::string& name : list.hosts()) {
      const auto found = index_.find(name);
      found != index_.end() ? nodes.push_back(found->second) : void(unknown_.insert(name));
    }
    return nodes;
  }

  void report_unknown_nodes() {
    if (unknown_.empty()) return;
    site_.warnings.push_back(fmt::format("{} names {} that the configuration lacks, such as {}. Those are left out.",
                                         file_.string(), counted(unknown_.size(), "node"),
                                         in_quotes(*unknown_.begin())));
  }

 private:
  Seconds time_in(const Setting& cell) {
    const auto moment = cells_.moment(cell.value, kSecond);
    if (!moment || moment->earlier < kYear)
      cell.fail(fmt::format("{} is not a time. Write it as in 2026-03-01T08:00:00.", in_quotes(cell.value)));
    return moment->earlier;
  }

  std::filesystem::path file_;
  SlurmSite& site_;
  std::vector<Statement> rows_;
  readers::CellReader cells_{ReadOptions{}};
  std::map<std::string, std::size_t> index_;
  std::set<std::string> unknown_;
};

/// Returns whether a node in this state takes no job. One that is only powered down to save energy does.
bool is_out_of_service(const std::string& state, const std::string& reason) {
  if (reason.starts_with("powered down")) return false;
  return state.empty() || std::ranges::any_of(split("down drain drng fail maint future $", ' '), [&](auto word) {
           return contains(state, word) && !state.starts_with("power");
         });
}

/// Keeps as many of the last of `nodes` as the reservation's CPUs or its GPUs fill, whichever are more.
void keep_reserved(std::vector<std::size_t>& nodes, const Tres& reserved, const SlurmSite& site) {
  double cpus = reserved.cpus.value_or(0);
  double gpus = reserved.gpus();
  auto first = nodes.end();
  for (; first != nodes.begin(); --first) {
    const SlurmNode& node = site.nodes[*std::prev(first)];
    double own_gpus = 0;
    for (const auto& [type, count] : node.gpus) own_gpus += count;
    if (cpus < node.cpus / 2 && (own_gpus == 0 || gpus < own_gpus / 2)) break;
    cpus -= node.cpus;
    gpus -= own_gpus;
  }
  nodes.erase(nodes.begin(), first);
}

}  // namespace

void read_events(const std::filesystem::path& file, const std::string& cluster, SlurmSite& site) {
  (void)read_table(file, {"NodeName", "Nodes", "Node"}, "event");  // without that column, no row could be used
  CalendarTable table(file, "event", cluster, site);
  for (const Statement& row : table.rows()) {
    const Setting* nodes = first_cell(row, {"nodename", "nodes", "node"});
    const std::string state = lowercase(value_of(row, "state"));
    if (nodes == nullptr || !is_out_of_service(state, lowercase(value_of(row, "reason")))) continue;
    RecordedOutage outage = table.times_of(row);
    outage.nodes = table.nodes_in(*nodes);
    outage.was_drained = !contains(state, "down") || contains(state, "drain");
    if (!outage.nodes.empty()) site.calendar.outages.push_back(std::move(outage));
  }
  table.report_unknown_nodes();
}

void read_reservations(const std::filesystem::path& file, const std::string& cluster, SlurmSite& site) {
  CalendarTable table(file, "reservation", cluster, site);
  std::size_t guessed = 0;
  for (const Statement& row : table.rows()) {
    RecordedOutage outage = table.times_of(row);
    outage.is_reservation = true;
    if (const Setting* name = first_cell(row, {"name", "reservation"})) outage.name = name->value;
    const Setting* listed_nodes = first_cell(row, {"nodename", "nodenames", "nodes", "nodelist"});
    const Tres reserved = Tres::parse(value_of(row, "tres"));
    if (listed_nodes != nullptr && !readers::is_blank(listed_nodes->value) && !listed_nodes->has("all")) {
      outage.nodes = table.nodes_in(*listed_nodes);
    } else if (reserved.cpus || (listed_nodes != nullptr && listed_nodes->has("all"))) {
      outage.nodes.resize(site.nodes.size());
      std::iota(outage.nodes.begin(), outage.nodes.end(), std::size_t{0});
    }
    if (reserved.cpus) keep_reserved(outage.nodes, reserved, site);
    if (outage.nodes.empty()) continue;  // it holds only licences, or a few cores
    guessed += listed_nodes == nullptr && outage.nodes.size() < site.nodes.size() ? 1 : 0;
    if (const Setting* unused = find_setting(row, "unusedwall")) outage.unused = Seconds(unused->number(0, 1e12));
    if (contains(lowercase(value_of(row, "flags")), "maint")) outage.unused = kNever;
    site.calendar.outages.push_back(std::move(outage));
  }
  table.report_unknown_nodes();
  if (guessed == 0) return;
  site.warnings.push_back(fmt::format(
      "{} does not say which nodes {} held, so the last nodes of the configuration stand in for them. Export it with: "
      "sacctmgr -P show reservation format=Cluster,Name,TRES,Start,End,UnusedWall,Flags,NodeNames",
      file.string(), counted(guessed, "reservation")));
}

}  // namespace rackcast::slurm
