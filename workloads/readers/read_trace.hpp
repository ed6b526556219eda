#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "workloads/trace.hpp"

namespace rackcast {

/// What a file cannot say for itself.
struct ReadOptions {
  std::vector<std::string> columns;         ///< of a file with no header
  std::map<std::string, std::string> map;   ///< field to COLUMN or COLUMN:UNIT
  std::optional<std::string> time_zone;     ///< of times that name none; UTC by default
  std::optional<std::string> date_order;    ///< "dmy" or "mdy"
  std::optional<std::string> decimal_mark;  ///< "point" or "comma"

  bool operator==(const ReadOptions&) const = default;
};

/// The fields that `ReadOptions::map` may name.
[[nodiscard]] std::vector<std::string> mappable_fields();

/// Reads accounting files, plain or gzipped, finding each one's format from its content. A job that several of them
/// hold counts once. Throws InputError where no job can be read, or where reading would mean guessing.
[[nodiscard]] Trace read_trace(const std::vector<std::filesystem::path>& files, const ReadOptions& options = {});

/// The same for one file's bytes.
[[nodiscard]] Trace parse_trace(std::string bytes, const std::string& name, const ReadOptions& options = {});

}  // namespace rackcast
