#pragma once

#include <span>
#include <string_view>

// What the window says where a message names a flag, a command or a key that the field tables cannot label.
namespace rackcast {

struct WindowPhrase {
  std::string_view written;
  std::string_view shown;  ///< it may name keys, which are then labelled
};

[[nodiscard]] std::span<const WindowPhrase> window_phrases();

/// A flag that a message may name, and the field of the window that does the same.
struct FlagField {
  std::string_view flag;
  std::string_view path;     ///< a plan key; if it is empty, `label` names the field
  std::string_view label;    ///< of a field that is no key of a plan
  bool has_example = false;  ///< messages follow it with example values, up to the end of the sentence
};

/// Returns null for a flag that the window has no field for, such as one of Slurm's.
[[nodiscard]] const FlagField* field_of_flag(std::string_view flag);

}  // namespace rackcast
