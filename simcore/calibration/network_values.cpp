#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "simcore/calibration/series.hpp"
#include "simcore/performance/collectives.hpp"

namespace rackcast {
namespace {

constexpr Bytes kHugeBuffer{1e15};

double all_reduce_s(const Network& network, const Ranks& ranks, Bytes buffer) {
  FormulaFlows flows(network);
  return Collectives(flows, 0).all_reduce(ranks, buffer).value();
}

Network network_for(const Gpu& gpu, const Ranks& ranks, const Fabric& fabric, const Catalog& catalog) {
  return open_network(gpu, ranks.per_node, {&fabric}, ranks.nodes, catalog.constants);
}

/// In the model an all-reduce's time is in proportion to the link's latency, and to the inverse of its rate, so the
/// values that give the measured curve back follow from one prediction each.
void take_link(const TestSeries& series, Gpu& gpu, Calibration& c) {
  const Ranks ranks{1, series.first.ranks};
  const Network network = network_for(*c.gpu, ranks, c.catalog.fabrics.at(kDefaultFabric), c.catalog);
  const CurveFit& fit = series.curve.fit;
  const double modelled_rate = kHugeBuffer.value() / all_reduce_s(network, ranks, kHugeBuffer);
  c.take("gpu", gpu.id, "link_gbs", fit.rate * (network.gpus.rate.value() / modelled_rate / 1e9), series);
  const double launch = network.launch.value();
  if (!fit.latency_s || fit.latency_s->value <= launch) return;
  const double hops = (all_reduce_s(network, ranks, {}) - launch) / network.gpus.latency.value();
  const Fitted hop_us =
      fit.latency_s->mapped([&](double seconds) { return std::max(0.0, seconds - launch) / hops * 1e6; });
  c.take("gpu", gpu.id, "link_latency_us", hop_us, series);
  gpu.measured_link_us = {hop_us.value, hop_us.value};
}

double line_rate(const Fabric& fabric) { return fabric.nic_gbps.value() * 1e9 / 8; }

/// Returns the slowest fabric of the measured kind that could carry the measured rate, or null.
const Fabric* guess_fabric(const TestSeries& rdma, Calibration& c) {
  const Fabric* best = nullptr;
  const double rate = rdma.curve.fit.rate.value;
  for (const Fabric& fabric : c.catalog.fabrics.records) {
    const bool alike = fabric.rdma && rdma.first.variant == (fabric.id.starts_with("ib-") ? "ib" : "ethernet");
    const bool near = rate <= kPeakTolerance * line_rate(fabric) && rate > 0.6 * line_rate(fabric);
    if (alike && near && (best == nullptr || line_rate(fabric) < line_rate(*best))) best = &fabric;
  }
  if (best != nullptr)
    c.profile.notes.push_back(fmt::format(
        "From its rate, the fabric is assumed to be {}. If it is another, name it with --fabric.", best->id));
  return best;
}

void take_fabric_latency(const TestSeries& series, const Ranks& ranks, const Gpu& gpu, const Fabric& fabric,
                         Calibration& c) {
  const std::optional<Fitted>& measured = series.curve.fit.latency_s;
  if (!measured) return;
  Network network = network_for(gpu, ranks, fabric, c.catalog);
  const auto solve = [&](double seconds) {
    double low = 0;
    double high = seconds;
    for (int halving = 0; halving < 50; ++halving) {
      network.nodes.latency = Seconds((low + high) / 2);
      (all_reduce_s(network, ranks, {}) < seconds ? low : high) = (low + high) / 2;
    }
    return low * 1e6;
  };
  const Fitted latency_us = measured->mapped(solve);
  if (latency_us.value >= 0.5) {  // no NIC is quicker
    c.take("fabric", fabric.id, "latency_us", latency_us, series);
  } else {
    c.profile.notes.push_back(series.curve.name +
                              " does not give the fabric's latency, because the latency inside the nodes hides it.");
  }
}

/// A ring sends the bus bandwidth through each node's NICs. Two nodes can do better, by exchanging the buffer once.
void take_fabric(TestSeries& series, const std::optional<Gpu>& gpu, const Fabric& fabric, Calibration& c) {
  const int nodes = series.first.nodes.value_or(1);
  const Ranks ranks{nodes, std::max(1, series.first.ranks / nodes)};
  const int nics = c.options.nics_per_node.value_or(fabric.nic_per_gpu ? ranks.per_node : 1);
  const double wire = nics * line_rate(fabric);
  if (c.exceeds(series, nodes == 2 ? wire : wire / series.first.bus_factor(),
                fmt::format("{} of {} per node", counted(static_cast<std::size_t>(nics), "NIC"), fabric.id)))
    return;
  if (!c.options.nics_per_node)
    c.profile.notes.push_back(fmt::format("{} is assumed to use {} per node. If it does not, give --nics-per-node.",
                                          series.curve.name, counted(static_cast<std::size_t>(nics), "NIC")));
  const Fitted& rate = series.curve.fit.rate;
  const bool is_ring = rate.value * series.first.bus_factor() <= wire;
  const double factor = is_ring ? series.first.bus_factor() : 1 / c.catalog.constants.tree_share;
  // Over TCP the host is the limit, so the rate is a node's, however many NICs it has.
  const auto per_nic = [&](double algorithm) {
    return std::min(algorithm * factor, wire) / (fabric.rdma ? nics : 1) / 1e9;
  };
  c.take("fabric", fabric.id, "payload_gbs", rate.mapped(per_nic), series);
  if (gpu) take_fabric_latency(series, ranks, *gpu, fabric, c);
}

}  // namespace

void take_network_values(Calibration& c) {
  // Later values replace earlier ones, so what is nearest to a large job comes last.
  std::vector<TestSeries*> order;
  for (TestSeries& series : c.series) {
    if (series.caveat.empty() && (series.first.test == "rdma" || series.first.test == "all-reduce"))
      order.push_back(&series);
  }
  std::ranges::stable_sort(order, {},
                           [](const TestSeries* s) { return std::pair(s->first.nodes.value_or(0), s->first.ranks); });
  const Fabric* fabric = c.options.fabric ? &c.catalog.fabrics.at(*c.options.fabric) : nullptr;
  std::optional<Gpu> gpu = c.gpu == nullptr ? std::nullopt : std::optional(*c.gpu);
  for (TestSeries* series : order) {
    const auto unused = [&](const char* advice) {
      c.profile.notes.push_back(fmt::format("{} is not used. {}.", series->curve.name, advice));
    };
    const bool is_rdma = series->first.test == "rdma";
    if (is_rdma && fabric == nullptr) fabric = guess_fabric(*series, c);
    if (!is_rdma && !series->first.nodes) {
      unused("Give the number of nodes that it ran on with --nodes");
    } else if (series->first.nodes == 1) {
      gpu ? take_link(*series, *gpu, c) : unused("Name the GPU model that it ran on with --gpu");
    } else if (fabric == nullptr) {
      unused("Name the fabric that it ran on with --fabric");
    } else if (!is_rdma) {
      take_fabric(*series, gpu, *fabric, c);
    } else if (!fabric->rdma) {
      unused("The fabric that --fabric names has no RDMA");
    } else if (!c.exceeds(*series, line_rate(*fabric), fabric->id)) {
      c.take("fabric", fabric->id, "payload_gbs", series->curve.fit.rate * 1e-9, *series);
    }
  }
  if ((c.options.fabric || c.options.nics_per_node) &&
      std::ranges::count(c.profile.values, "fabric", &MeasuredValue::kind) == 0)
    c.profile.flags.emplace_back("A fabric is described, but no file gives it a rate.");
}

}  // namespace rackcast
