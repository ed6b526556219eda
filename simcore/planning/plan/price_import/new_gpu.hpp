#pragma once

#include "hardware_db/catalog/catalog.hpp"

namespace rackcast {

/// A GPU that the catalogue lacks, described by how it differs from one that it has. What is left out is copied.
struct NewGpu {
  std::string name;
  std::string similar;
  std::optional<double> memory_gb, bandwidth_gbs, power_w;
  std::optional<double> tensor_tflops;  ///< dense BF16; the FP8 and FP4 rates change in proportion
  std::optional<double> fp32_tflops, fp64_tflops;
  std::optional<double> price;
  std::optional<std::string> server;   ///< one of `servers_sold_with`; by default, the similar GPU's usual server
  std::optional<double> server_price;  ///< with its GPUs; by default it changes as the price of the GPUs does
  std::string currency = "EUR";
  Provenance provenance{"your own figure", "", "plan"};
};

/// Lists the ids of the servers that are sold complete with a GPU.
[[nodiscard]] std::vector<std::string> servers_sold_with(const std::string& gpu, const Catalog& catalog);
/// Returns the complete server that nodes of eight such GPUs are built from, or null if they go into a bare host.
[[nodiscard]] const Server* usual_server(const std::string& gpu, const Catalog& catalog);

/// Returns the entries that add the GPU to the catalogue, and a server for it. Throws InputError, without a place.
[[nodiscard]] std::vector<CatalogEntry> new_gpu_entries(const NewGpu& gpu, const Catalog& catalog);

}  // namespace rackcast
