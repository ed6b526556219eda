#pragma once

#include "simcore/reports/findings/plan_labels.hpp"

namespace rackcast {

/// Rewords a message for someone who sees forms, and no command line or JSON. Plan keys and flags become the labels of
/// their fields, and a key that stands alone in brackets is dropped. Text in double quotes, file names and `names` stay
/// as they are, and so do the keys in a message about a JSON file. Rewording twice changes nothing more.
[[nodiscard]] std::string in_form_terms(std::string_view message, const ItemNames& names = {});

}  // namespace rackcast
