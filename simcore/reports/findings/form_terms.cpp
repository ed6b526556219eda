#include "simcore/reports/findings/form_terms.hpp"

#include <algorithm>
#include <array>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/results/figures.hpp"
#include "simcore/reports/capitalised.hpp"
#include "simcore/reports/findings/window_phrases.hpp"

namespace rackcast {
namespace form_terms {
namespace {

/// Returns whether a character may be part of a key, a flag or a file's path.
bool is_in_token(char c) {
  return is_letter(c) || is_digit(c) || static_cast<unsigned char>(c) >= 0x80 || contains("_-./\\[]=~", {&c, 1});
}

std::string spaced(std::string_view name) {
  std::string words(name);
  std::ranges::replace_if(words, [](char c) { return c == '_' || c == '-'; }, ' ');
  return words;
}

/// Rewords one line, from left to right.
class Line {
 public:
  Line(std::string_view text, const ItemNames& names) : rest_(text), names_(names), unphrased_(text.size()) {}

  std::string reworded() && {
    for (const std::string_view plan : {"The plan: ", "the plan: "}) {
      if (!rest_.starts_with(plan)) continue;
      rest_.remove_prefix(plan.size());
      is_about_plan_ = true;
    }
    while (!rest_.empty()) {
      if (!take_own_name() && !take_phrase() && !take_quote() && !take_suggestion() && !take_code() && !take_token())
        copy(1);
    }
    return is_about_plan_ ? capitalised(std::move(out_)) : std::move(out_);
  }

 private:
  void copy(std::size_t length) {
    const std::string_view part = rest_.substr(0, length);
    out_ += part;
    rest_.remove_prefix(part.size());
  }
  bool replace_ending(std::string_view ending, std::string_view by) {
    if (!out_.ends_with(ending)) return false;
    out_.replace(out_.size() - ending.size(), ending.size(), by);
    return true;
  }
  [[nodiscard]] std::size_t sentence_end() const {
    return std::min(rest_.find(". "), rest_.size() - (rest_.ends_with('.') ? 1 : 0));
  }

  /// Passes over a candidate's or a service's name where it is not quoted, which is before a colon or by itself.
  bool take_own_name() {
    if (!out_.empty() && !out_.ends_with(' ')) return false;
    for (const auto* list : {&names_.candidates, &names_.services}) {
      for (const std::string& name : *list) {
        if (name.empty() || !rest_.starts_with(name) || (is_about_plan_ && out_.empty())) continue;
        const std::string_view after = rest_.substr(name.size());
        if (!after.starts_with(':') && !(out_.empty() && after.empty())) continue;
        copy(name.size());
        return true;
      }
    }
    return false;
  }

  bool take_phrase() {
    if (rest_.size() > unphrased_) return false;
    for (const auto& [written, shown] : window_phrases()) {
      if (written.front() != rest_.front() || !rest_.starts_with(written)) continue;
      // The new words are read next, so that the keys in them are labelled.
      unphrased_ = rest_.size() - written.size();
      rephrased_ = std::string(shown).append(rest_.substr(written.size()));
      rest_ = rephrased_;
      return true;
    }
    return false;
  }

  bool take_quote() {
    if (rest_.front() != '"') return false;
    const std::size_t end = rest_.find('"', 1);
    if (end == std::string_view::npos) return false;
    const Field* missing = !keeps_keys_ && rest_.substr(end).starts_with("\" is missing")
                               ? field_with_key(rest_.substr(1, end - 1))
                               : nullptr;
    if (missing != nullptr && (replace_ending("the key ", "") || replace_ending("The key ", ""))) {
      out_ += in_quotes(missing->label);
      rest_.remove_prefix(end + 1);
    } else {
      copy(end + 1);
    }
    return true;
  }

  /// Passes over the names that an error suggests, which may be a user's own.
  bool take_suggestion() {
    if (!rest_.starts_with("Did you mean ") && !rest_.starts_with("Use one of ")) return false;
    copy(std::min(sentence_end(), rest_.find('?')));
    return true;
  }

  /// Rewords the code span of a help text, which holds a plan key, a figure's key or a value.
  bool take_code() {
    const std::size_t end = rest_.front() == '`' ? rest_.find('`', 1) : std::string_view::npos;
    if (end == std::string_view::npos) return false;
    const std::string_view code = rest_.substr(1, end - 1);
    const std::vector<PathStep> steps = steps_of_path(code);
    const Field* field = field_with_key(code);
    const bool is_figure = find_figure(code) != nullptr;
    out_ += !is_figure && !steps.empty()     ? field_label(steps, names_)
            : !is_figure && field != nullptr ? in_quotes(field->label)
                                             : in_quotes(spaced(code));
    rest_.remove_prefix(end + 1);
    return true;
  }

  bool take_token() {
    std::string_view token = rest_.substr(0, std::ranges::find_if_not(rest_, is_in_token) - rest_.begin());
    while (token.ends_with('.')) token.remove_suffix(1);
    if (token.empty()) return false;
    const std::string_view after = rest_.substr(token.size());
    const bool is_place = after.starts_with(": ") && (out_.empty() || out_.ends_with(": "));
    if (token.ends_with(".json") && after.starts_with(':')) keeps_keys_ = true;
    const bool is_reworded = token.starts_with("--") ? reword_flag(token, is_place)
                             : keeps_keys_           ? false
                             : is_place              ? reword_place(token)
                                                     : reword_key(token);
    if (!is_reworded) copy(token.size());
    return true;
  }

  bool reword_place(std::string_view token) {
    if (rest_.substr(token.size()).starts_with(": line ")) return false;  // a file whose name looks like a key
    const std::vector<PathStep> steps = steps_of_path(token);
    if (steps.empty()) return false;
    out_ += place_label(steps, names_);
    rest_.remove_prefix(token.size());
    return true;
  }

  bool reword_key(std::string_view token) {
    // A plain word is never taken for a key, and neither is a name that stands alone, as in a table's cell.
    if (token.find_first_of("_.[") == std::string_view::npos || (out_.empty() && token == rest_)) return false;
    std::vector<PathStep> steps = steps_of_path(token);
    if (const Field* field = field_with_key(token); steps.empty() && field != nullptr) steps.push_back({field});
    if (steps.empty()) return false;
    rest_.remove_prefix(token.size());
    if (rest_.starts_with(')') && replace_ending(" (", "")) {
      rest_.remove_prefix(1);
      return true;
    }
    if (steps.back().field->type == FieldType::kFlag) replace_ending(" set ", " tick ");
    out_ += field_label(steps, names_);
    return true;
  }

  bool reword_flag(std::string_view token, bool is_place) {
    const FlagField* flag = field_of_flag(token);
    if (flag == nullptr && !is_place) return false;
    const std::vector<PathStep> steps = flag != nullptr ? steps_of_path(flag->path) : std::vector<PathStep>{};
    const std::string label = flag == nullptr ? label_of_flag(token)
                              : steps.empty() ? std::string(flag->label)
                                              : steps.back().field->label;
    rest_.remove_prefix(token.size());
    if (is_place) {
      out_ += label;
      return true;
    }
    using Lead = std::pair<std::string_view, std::string_view>;
    static constexpr std::array kLeads{Lead{" with ", " under "}, Lead{" give ", " set "}, Lead{"Give ", "Set "}};
    static constexpr std::array kExampleLeads{Lead{" with ", " under "}, Lead{", as in ", " under "},
                                              Lead{" as in ", " under "}, Lead{": ", " under "},
                                              Lead{" give ", " say so under "}};
    const std::span<const Lead> leads = flag->has_example ? std::span<const Lead>(kExampleLeads) : kLeads;
    (void)std::ranges::any_of(leads, [this](const Lead& lead) { return replace_ending(lead.first, lead.second); });
    if (flag->has_example) rest_.remove_prefix(sentence_end());
    out_ += in_quotes(label);
    return true;
  }

  /// Labels a flag by the plan key of the same name, or else by its own words.
  static std::string label_of_flag(std::string_view flag) {
    std::string key(flag.substr(2));
    std::ranges::replace(key, '-', '_');
    const Field* field = field_with_key(key);
    return field != nullptr ? field->label : capitalised(spaced(key));
  }

  std::string_view rest_;
  const ItemNames& names_;
  std::size_t unphrased_;  // the length of the end of `rest_` that no phrase has replaced
  std::string rephrased_;  // holds `rest_` once a phrase has been replaced
  bool is_about_plan_ = false, keeps_keys_ = false;
  std::string out_;
};

}  // namespace
}  // namespace form_terms

std::string in_form_terms(std::string_view message, const ItemNames& names) {
  std::string text;
  const std::vector<std::string_view> lines = split(message, '\n');
  for (const std::string_view& line : lines) {
    if (&line != lines.data()) text += '\n';
    // An indented line is a command to run elsewhere, such as on a login node.
    text += line.starts_with("  ") ? std::string(line) : form_terms::Line(line, names).reworded();
  }
  return text;
}

}  // namespace rackcast
