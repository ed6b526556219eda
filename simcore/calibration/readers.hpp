#pragma once

#include <string_view>

#include "hardware_db/support/json_field.hpp"
#include "simcore/calibration/readings.hpp"

// Parsers for the output of each tool. Each adds to `into`, and throws an InputError that names `file`.
namespace rackcast::readers {

void read_probe(std::string_view text, const std::string& file, Readings& into);
void read_fio(std::string_view text, const std::string& file, Readings& into);
void read_nccl_tests(std::string_view text, const std::string& file, Readings& into);
void read_perftest(std::string_view text, const std::string& file, Readings& into);
void read_smi_xml(std::string_view text, const std::string& file, Readings& into);
void read_smi_topology(std::string_view text, const std::string& file, Readings& into);

/// Returns the number under a key, divided by `unit`, if it is present and above zero.
[[nodiscard]] std::optional<double> number_at(const std::optional<JsonField>& parent, const char* key, double unit = 1);

/// Splits a line at spaces and tabs, and drops empty pieces.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view line);

/// Returns whether the clock shows an idle GPU. A GPU that has just worked keeps a high clock and draws more power.
[[nodiscard]] inline bool is_at_rest(const std::optional<double>& mhz, const std::optional<double>& max_mhz) {
  return mhz && max_mhz && *mhz < *max_mhz / 2;
}

}  // namespace rackcast::readers
