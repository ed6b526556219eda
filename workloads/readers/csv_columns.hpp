#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rackcast::readers {

enum class Field : std::uint8_t {
  kId,
  kUser,
  kAccount,
  kPartition,
  kQos,
  kName,
  kClass,
  kGpuType,
  kSubmit,
  kEligible,
  kStart,
  kEnd,
  kWait,
  kRuntime,
  kTimeLimit,
  kGpus,
  kGpuShare,
  kCpus,
  kNodes,
  kMemory,
};
inline constexpr std::size_t kFieldCount = static_cast<std::size_t>(Field::kMemory) + 1;

struct Column {
  std::size_t index = 0;
  std::optional<double> unit;  ///< in seconds, MiB or whole devices, where the header or the map gives one
};

/// Which column holds each field.
class CsvColumns {
 public:
  /// Matches a header against the map first and the synonyms second. A column that the map names wrongly is left out
  /// and described in `complaint`.
  CsvColumns(const std::vector<std::string>& header, const std::map<std::string, std::string>& map);

  [[nodiscard]] const std::optional<Column>& operator[](Field field) const {
    return columns_[static_cast<std::size_t>(field)];
  }
  [[nodiscard]] std::size_t matched() const;
  /// What keeps this header from describing jobs, with the fix. Empty where nothing does.
  [[nodiscard]] const std::string& complaint() const { return complaint_; }

 private:
  void apply_map(const std::vector<std::string>& header, const std::string& field, const std::string& target);
  void match_synonyms(const std::vector<std::string>& header);
  void check_complete(const std::vector<std::string>& header);

  std::array<std::optional<Column>, kFieldCount> columns_;
  std::string complaint_;
};

}  // namespace rackcast::readers
