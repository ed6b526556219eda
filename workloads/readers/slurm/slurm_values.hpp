#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "hardware_db/support/units.hpp"

namespace rackcast {

/// Slurm's time syntax: minutes, M:S, H:M:S, D-H, D-H:M or D-H:M:S. Nothing for UNLIMITED and the like.
[[nodiscard]] std::optional<Seconds> parse_slurm_time(std::string_view text);

/// A size such as 62.5G, 4000M or 30gb, in binary multiples. A bare number counts in `bare_unit`.
[[nodiscard]] std::optional<Bytes> parse_size(std::string_view text, Bytes bare_unit);

/// The share of a whole GPU that one device of a type is: 4/7 for a MIG slice such as "4g.71gb", and otherwise 1.
[[nodiscard]] double gpu_share_of(std::string_view type);

/// Trackable resources, as in "cpu=8,mem=32G,node=1,gres/gpu:a100=2,gres/gpu=2".
struct Tres {
  std::optional<double> cpus;
  std::optional<double> nodes;
  std::optional<Bytes> memory;
  std::string gpu_type;     ///< where all the GPUs are of one type
  bool has_shards = false;  ///< parts of a GPU whose size only the site's gres.conf knows

  /// Adds one entry, such as "gres/gpu:a100" and 2. Memory is in MiB.
  void add(std::string_view key, double count);
  /// Whole GPUs. Slurm lists a GPU under its type and again without, and it counts once.
  [[nodiscard]] double gpus() const;
  [[nodiscard]] bool names_gpus() const { return untyped_ > 0 || typed_ > 0 || shared_ > 0; }

  [[nodiscard]] static Tres parse(std::string_view text);
  /// The GPUs of a GRES list such as "gpu:a100:2(S:0-1),nvme:1".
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
