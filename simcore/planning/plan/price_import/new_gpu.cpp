#include "simcore/planning/plan/price_import/new_gpu.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/cluster/cluster.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

/// Collects the entries of one record that starts as a copy of another.
class CopiedRecord {
 public:
  CopiedRecord(CatalogEntry copy, std::vector<CatalogEntry>& entries) : copy_(std::move(copy)), entries_(entries) {
    entries_.push_back(copy_);
  }

  void set(const char* field, const std::string& value) {
    entries_.push_back({copy_.kind, copy_.id, field, value, "", copy_.provenance});
  }
  void give(const char* field, std::optional<double> number, const std::string& currency = {}) {
    if (!number) return;
    set(field, fmt::format("{:.8g}", *number));
    entries_.back().currency = currency;
  }
  /// Sets a value that follows from those that the user gave.
  void derive(const char* field, double number, const std::string& currency = {}) {
    if (number <= 0) return;
    give(field, number, currency);
    entries_.back().provenance = {"Rackcast estimate, from " + copy_.value, copy_.provenance.as_of, "estimate"};
  }

 private:
  CatalogEntry copy_;
  std::vector<CatalogEntry>& entries_;
};

void add_new_gpu(const NewGpu& gpu, const Gpu& similar, std::vector<CatalogEntry>& entries) {
  CopiedRecord record({"gpu", gpu.name, kBasedOn, similar.id, "", gpu.provenance}, entries);
  record.give("vram_gb", gpu.memory_gb);
  record.give("mem_bw_gbs", gpu.bandwidth_gbs);
  record.give("bf16_tflops", gpu.tensor_tflops);
  if (gpu.tensor_tflops) {
    const double factor = *gpu.tensor_tflops / similar.tensor_tflops.value();
    record.derive("fp8_tflops", factor * similar.fp8_tflops.value());
    record.derive("fp4_tflops", factor * similar.fp4_tflops.value());
  }
  record.give("fp32_tflops", gpu.fp32_tflops);
  record.give("fp64_tflops", gpu.fp64_tflops);
  if (gpu.fp64_tflops && similar.fp64_tensor_tflops)
    record.derive("fp64_tensor_tflops",
                  similar.fp64_tensor_tflops->value() * *gpu.fp64_tflops / similar.fp64_tflops.value());
  record.give("tdp_w", gpu.power_w);
  record.give("price", gpu.price, gpu.currency);
}

/// Adds a copy of a complete server, whose price and power change as those of its GPUs do.
void add_new_server(const NewGpu& gpu, const Gpu& similar, const Server& server, const Catalog& catalog,
                    std::vector<CatalogEntry>& entries) {
  CopiedRecord record({"server", gpu.name + "-server", kBasedOn, server.id, "", gpu.provenance}, entries);
  const double gpus = server.gpu_count.value();
  const auto local = [&](const Price& price) { return catalog.convert(price, gpu.currency).value(); };
  record.set("name", "Server like the " + server.name);
  record.set("gpu", gpu.name);
  if (gpu.power_w)
    record.derive("max_power_w", server.max_power_w.value() + gpus * (*gpu.power_w - similar.tdp_w.value()));
  record.give("price", gpu.server_price, gpu.currency);
  if (gpu.price && !gpu.server_price)
    record.derive("price", std::max(0.0, local(server.price) - gpus * local(similar.price)) + gpus * *gpu.price,
                  gpu.currency);
}

}  // namespace

std::vector<std::string> servers_sold_with(const std::string& gpu, const Catalog& catalog) {
  std::vector<std::string> ids;
  for (const Server& server : catalog.servers.records) {
    if (server.gpu == gpu) ids.push_back(server.id);
  }
  return ids;
}

const Server* usual_server(const std::string& gpu, const Catalog& catalog) {
  if (servers_sold_with(gpu, catalog).empty()) return nullptr;
  const Server* server = resolve_cluster({{{gpu, 8, 1}}}, catalog).groups.front().server;
  return server->gpu ? server : nullptr;
}

std::vector<CatalogEntry> new_gpu_entries(const NewGpu& gpu, const Catalog& catalog) {
  if (trimmed(gpu.name).empty()) throw InputError("the GPU has no name. Give one, such as the maker's name for it.");
  if (catalog.gpus.find(gpu.name) != nullptr)
    throw InputError(fmt::format("the catalogue already has {}. Give another name, or change that GPU's values.",
                                 in_quotes(gpu.name)));
  const Gpu& similar = catalog.gpus.at(gpu.similar);
  const std::vector<std::string> servers = servers_sold_with(similar.id, catalog);
  if (gpu.server && std::ranges::count(servers, *gpu.server) == 0)
    throw InputError(unknown("server with " + similar.id, *gpu.server, servers));
  const Server* server = gpu.server ? &catalog.servers.at(*gpu.server) : usual_server(similar.id, catalog);
  if (server == nullptr && gpu.server_price)
    throw InputError(
        fmt::format("{} goes into a host that is priced apart. Give the price of the GPU alone.", similar.id));
  std::vector<CatalogEntry> entries;
  add_new_gpu(gpu, similar, entries);
  if (server != nullptr) add_new_server(gpu, similar, *server, catalog, entries);
  std::vector<CatalogEntry> all = catalog.entries;
  all.insert(all.end(), entries.begin(), entries.end());
  [[maybe_unused]] const Catalog validated = Catalog::with(all);
  return entries;
}

}  // namespace rackcast
