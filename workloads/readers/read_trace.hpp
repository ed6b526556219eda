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

/// The start of a file, for a user to see how it will be read.
struct Preview {
  std::string format;
  std::vector<std::string> header;  ///< empty where the format has no columns to choose from
  std::vector<std::vector<std::string>> rows;
  std::map<std::string, std::string> columns;  ///< of a CSV: the one that each field is read from
};

/// Reads only the first lines. Throws InputError for a file that cannot be opened.
[[nodiscard]] Preview preview_trace(const std::filesystem::path& file, const ReadOptions& options);

/// As `read_trace`, for one file's bytes.
[[nodiscard]] Trace parse_trace(std::string bytes, const std::string& name, const ReadOptions& options = {});

}  // namespace rackcast
