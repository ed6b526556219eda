#include "simcore/planning/plan/names/gpu_mentions.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "hardware_db/support/text.hpp"

namespace rackcast::names {
namespace {

constexpr std::array<std::string_view, 12> kCountWords{"one",   "two",   "three", "four", "five",   "six",
                                                       "seven", "eight", "nine",  "ten",  "eleven", "twelve"};

struct NameWord {
  Span span;
  std::string text;  ///< in lower case
  std::string gap;   ///< the punctuation between it and the word before, without spaces
};

/// Splits a name into runs of letters and digits. "8xH100" is three words, and "1,024" is one.
std::vector<NameWord> name_words(const std::string& name) {
  const auto has = [&](std::size_t at, auto test) { return at < name.size() && test(name[at]); };
  const auto is_word = [](char c) { return is_letter(c) || is_digit(c); };
  std::vector<NameWord> words;
  std::string gap;
  const auto add = [&](std::size_t begin, std::size_t end, std::string text) {
    words.push_back({{begin, end}, std::move(text), std::exchange(gap, {})});
    return end;
  };
  for (std::size_t at = 0; at < name.size();) {
    const bool follows_number = !words.empty() && words.back().span.end == at && name[at] == 'x';
    if (follows_number || name.compare(at, 2, "×") == 0) {
      at = add(at, at + (follows_number ? 1 : 2), "x");
      continue;
    }
    if (!is_word(name[at])) {
      if (name[at] != ' ') gap += name[at];
      ++at;
      continue;
    }
    std::size_t end = at;
    while (has(end, is_digit) || (end > at && name[end] == ',' && has(end + 1, is_digit) && has(end + 3, is_digit)))
      ++end;
    if (end == at || name[end] != 'x') {
      while (has(end, is_word)) ++end;
    }
    at = add(at, end, lowercase(std::string_view(name).substr(at, end - at)));
  }
  return words;
}

std::optional<WrittenCount> count_in(const NameWord& word) {
  if (const auto* found = std::ranges::find(kCountWords, word.text); found != kCountWords.end())
    return WrittenCount{word.span, static_cast<int>(found - kCountWords.begin()) + 1};
  std::string digits = word.text;
  std::erase(digits, ',');
  if (digits.size() > 7 || !std::ranges::all_of(digits, is_digit)) return std::nullopt;
  return WrittenCount{word.span, std::stoi(digits)};
}

/// Counts the words of a GPU's id that name its family: one for "H100-NVL", and three for "RTX-PRO-6000-Server".
std::size_t family_length(const std::vector<NameWord>& id) {
  const auto numbered =
      std::ranges::find_if(id, [](const NameWord& word) { return std::ranges::any_of(word.text, is_digit); });
  return std::min(id.size(), static_cast<std::size_t>(numbered - id.begin()) + 1);
}

/// Counts the words from `first` on that spell the GPU's id. They may leave out parts of it, as "A100 80" does.
std::size_t spelled_length(const std::vector<NameWord>& words, std::size_t first, const std::vector<NameWord>& id) {
  std::size_t at = first;
  for (const NameWord& part : id) {
    if (at == words.size() || (at > first && !words[at].gap.empty() && words[at].gap != "-")) break;
    const std::string& word = words[at].text;
    if (word == part.text || word == part.text + 's' || word == part.text + "gb") {
      ++at;
    } else if (at == first && part.text != "rtx") {
      break;
    }
  }
  // Without "RTX", only a model number names the card: "4090" does, and "server" does not.
  const bool is_named = at > first && (words[first].text.starts_with(id.front().text) ||
                                       std::ranges::any_of(words[first].text, is_digit));
  return is_named ? at - first : 0;
}

bool is_node_word(const std::string& word) { return word.starts_with("node") || word.starts_with("server"); }

/// Reads the counts around the model, which is the words from `first` up to `after`.
void read_counts(GpuMention& mention, const std::vector<NameWord>& words, std::size_t first, std::size_t after) {
  const auto before = [&](std::size_t at) { return at > 0 && words[at].gap.empty() ? words[at - 1].text : ""; };
  const auto following = [&](std::size_t at) {
    return at < words.size() && words[at].gap.empty() ? words[at].text : "";
  };
  const bool has_times = before(first) == "x";
  std::size_t at = has_times ? first - 1 : first;
  if (before(at).empty()) return;
  const std::optional<WrittenCount> count = count_in(words[--at]);
  if (!count) return;
  const std::string lead = before(at);
  mention.is_clear = has_times || lead.empty() || contains(" and with add plus buy ", ' ' + lead + ' ');
  if (lead == "x" && !before(at - 1).empty()) mention.nodes = count_in(words[at - 2]);
  const bool is_each = following(after) == "each" || (following(after) == "per" && is_node_word(following(after + 1)));
  if (mention.nodes || is_each || (!lead.empty() && is_node_word(before(at - 1)))) {
    mention.gpus_per_node = count;
  } else if (is_node_word(following(after))) {
    mention.nodes = count;
  } else {
    mention.gpus = count;
  }
}

}  // namespace

std::size_t GpuMention::begin() const {
  std::size_t first = model.begin;
  for (const auto& count : {gpus, nodes, gpus_per_node}) {
    if (count) first = std::min(first, count->span.begin);
  }
  return first;
}

std::vector<GpuMention> find_gpu_mentions(const std::string& name, const std::vector<NodeGroupSpec>& groups) {
  const std::vector<NameWord> words = name_words(name);
  std::vector<GpuMention> mentions;
  for (std::size_t first = 0; first < words.size();) {
    GpuMention mention;
    std::size_t longest = 0;
    for (std::size_t index = 0; index < groups.size(); ++index) {
      const std::vector<NameWord> id = name_words(groups[index].gpu);
      const std::size_t length = spelled_length(words, first, id);
      if (length == 0 || length < longest) continue;
      if (length > std::exchange(longest, length)) mention.groups.clear();
      mention.groups.push_back(index);
      mention.names_variant = length > family_length(id);
    }
    if (longest > 0) {
      mention.model = {words[first].span.begin, words[first + longest - 1].span.end};
      read_counts(mention, words, first, first + longest);
      mentions.push_back(std::move(mention));
    }
    first += std::max<std::size_t>(1, longest);
  }
  return mentions;
}

std::string count_like(std::string_view old, int count) {
  if (contains(old, ",")) return grouped(count);
  if (is_digit(old.front()) || count < 1 || count > std::ssize(kCountWords)) return std::to_string(count);
  std::string word(kCountWords.at(static_cast<std::size_t>(count - 1)));
  if (old.front() <= 'Z') word.front() = static_cast<char>(word.front() - 'a' + 'A');
  return word;
}

std::string model_like(std::string_view old, bool names_variant, const std::string& gpu) {
  const std::vector<NameWord> id = name_words(gpu);
  if (contains(old, "-") || id.empty()) return gpu;
  std::string text = names_variant ? gpu : gpu.substr(0, id[family_length(id) - 1].span.end);
  std::ranges::replace(text, '-', ' ');
  return text;
}

}  // namespace rackcast::names
