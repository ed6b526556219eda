#pragma once

#include <string>

namespace rackcast::ui {

/// Names one of `catalog_kinds()`, such as "Storage tiers" for "tier".
[[nodiscard]] std::string catalog_kind_label(const std::string& kind);

/// Names a field of a catalogue record with its unit. A key that is plain words only gets its spaces and a capital.
[[nodiscard]] std::string catalog_field_label(const std::string& field);

}  // namespace rackcast::ui
