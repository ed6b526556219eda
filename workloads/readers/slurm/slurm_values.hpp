#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "hardware_db/support/units.hpp"

namespace rackcast {

/// Parses Slurm's time syntax: minutes, M:S, H:M:S, D-H, D-H:M or D-H:M:S. Returns nullopt for anything else, such as
/// UNLIMITED.
[[nodiscard]] std::optional<Seconds> parse_slurm_time(std::string_view text);

/// Parses a size such as 62.5G, 4000M or 30gb, with binary prefixes. A number with no suffix is in `bare_unit`.
[[nodiscard]] std::optional<Bytes> parse_size(std::string_view text, Bytes bare_unit);

/// Returns the fraction of a whole GPU that a GRES type stands for: 4/7 for the MIG slice "4g.71gb", and 1 for a type
/// that is not a MIG slice.
[[nodiscard]] double gpu_share_of(std::string_view type);

/// Slurm's trackable resources (TRES), as in "cpu=8,mem=32G,node=1,gres/gpu:a100=2,gres/gpu=2".
struct Tres {
  std::optional<double> cpus;
  std::optional<double> nodes;
  std::optional<Bytes> memory;
  std::string gpu_type;     ///< empty unless all the GPUs are of one type
  bool has_shards = false;  ///< it lists GPU shards, whose size is known only to the site's gres.conf

  /// Adds one entry, such as "gres/gpu:a100" and 2. Memory is in MiB.
  void add(std::string_view key, double count);
  /// Returns the count in whole GPUs. Slurm lists a GPU both with its type and without; it is counted once.
  [[nodiscard]] double gpus() const;
  /// Returns whether the list has any GPU or MPS entry.
  [[nodiscard]] bool names_gpus() const { return untyped_ > 0 || typed_ > 0 || shared_ > 0; }

  [[nodiscard]] static Tres parse(std::string_view text);
  /// Parses the GPUs of a GRES list such as "gpu:a100:2(S:0-1),nvme:1".
  [[nodiscard]] static Tres parse_gres(std::string_view text);

 private:
  double untyped_ = 0;
  double typed_ = 0;
  double typed_whole_ = 0;
  double shared_ = 0;
};

/// Calls `use(type, count)` for each GPU entry of a GRES list. The type may be empty.
void for_each_gres_gpu(std::string_view text, const std::function<void(std::string_view, double)>& use);

}  // namespace rackcast
