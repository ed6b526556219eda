#include "hardware_db/catalog/constants.hpp"

#include "hardware_db/support/json_field.hpp"

namespace rackcast {

const std::vector<ConstantTerm>& constant_terms() {
  using C = Constants;
  static const std::vector<ConstantTerm> terms{
      {"link_share", &C::link_share, "collectives", 0.8, "Share of NVLink's rate that a ring gets"},
      {"switch_share", &C::switch_share, "collectives", 0.7, "The same where the switch adds up"},
      {"pcie_share", &C::pcie_share, "collectives", 0.7, "Share of PCIe's rate between two neighbouring cards"},
      {"host_bridge_share", &C::host_bridge_share, "collectives", 0.5, "The same between pairs of cards"},
      {"tree_share", &C::tree_share, "collectives", 0.8, "Share of the fabric's rate that a tree gets"},
      {"launch_us", &C::launch_us, "collectives", 10, "Start of a collective"},
      {"gpu_latency_us", &C::gpu_latency_us, "collectives", 1, "One hop between the GPUs of a node"},
      {"tcp_host_gbs", &C::tcp_host_gbs, "training", 10, "What a host can copy over TCP"},
      {"matmul_intensity", &C::matmul_intensity, "training", 1500,
       "Operations of a matrix product for each byte that it moves"},
      {"fp8_gain", &C::fp8_gain, "training", 0.8, "Share of FP8's promised gain that is realised"},
      {"attention_share", &C::attention_share, "training", 0.6, "Stock attention's best share of the matrix rate"},
      {"attention_intensity", &C::attention_intensity, "training", 100,
       "Operations of attention for each byte of K and V, for one head"},
      {"activation_bytes", &C::activation_bytes, "training", 6, "Bytes moved for each activation in a pass"},
      {"tuned_activation_bytes", &C::tuned_activation_bytes, "training", 4, "The same with fused kernels"},
      {"fsdp_copy_bytes", &C::fsdp_copy_bytes, "training", 2, "Bytes that FSDP copies for each weight in a pass"},
      {"layer_pass_us", &C::layer_pass_us, "training", 200, "Fixed time of one pass through a layer"},
      {"tuned_exposed_share", &C::tuned_exposed_share, "training", 0.5,
       "Share of model-parallel traffic that a tuned stack leaves exposed"},
      {"straggling", &C::straggling, "training", 0.01, "Time lost to the slowest node, for each doubling of nodes"},
      {"tuned_straggling", &C::tuned_straggling, "training", 0.003, "The same for a tuned stack"},
      {"serving_matmul_share", &C::serving_matmul_share, "inference", 0.85, "Share of the best matrix rate in serving"},
      {"serving_activation_bytes", &C::serving_activation_bytes, "inference", 3, "Bytes moved for each activation"},
      {"serving_layer_us", &C::serving_layer_us, "inference", 40, "Fixed time of a layer"},
      {"serving_hop_us", &C::serving_hop_us, "inference", 3, "Latency of an all-reduce, for each doubling of GPUs"},
      {"kv_reads", &C::kv_reads, "inference", 1.3, "Time to read the KV cache, over the least possible"},
      {"tuned_kv_reads", &C::tuned_kv_reads, "inference", 1.1, "The same for TensorRT-LLM"},
      {"sequence_us", &C::sequence_us, "inference", 10, "Host time for each sequence in an iteration"},
      {"tuned_sequence_us", &C::tuned_sequence_us, "inference", 5, "The same for TensorRT-LLM"},
      {"largest_batch", &C::largest_batch, "inference", 512, "Sequences that an engine runs at once at full load"},
      {"prefill_queue", &C::prefill_queue, "first token", 0.05,
       "Prefills that a request waits for, for each other user"},
      {"first_token_ms", &C::first_token_ms, "first token", 20, "Fixed time before the first token"},
  };
  return terms;
}

Constants read_constants(const JsonField& file) {
  const auto errors_of = [&](const char* series) {
    const JsonField errors = file.at("errors").at(series);
    return Errors{errors.at("median").number(0), errors.at("p90").number(0)};
  };
  Constants constants{.training_error = errors_of("training"),
                      .inference_error = errors_of("inference"),
                      .provenance{file.at("source").text(), file.at("as_of").text(), "fitted"}};
  const JsonField values = file.at("constants");
  for (const ConstantTerm& term : constant_terms()) constants.*term.value = values.at(term.key).number(1e-9, 1e9);
  return constants;
}

}  // namespace rackcast
