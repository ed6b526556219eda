#include "hardware_db/catalog/gpu_match.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

/// A run of digits, with the letters that touch it: "mi300x" is "mi", "300" and "x".
struct NameNumber {
  std::string series, digits, suffix;

  [[nodiscard]] double value() const { return to_number(digits).value_or(0); }
  [[nodiscard]] bool is_in_gb() const { return suffix == "g" || suffix == "gb" || suffix == "gib"; }
};

/// A MIG profile such as 3g.20gb.
struct MigProfile {
  double slices = 0, gb = 0;
};

/// A GPU type or a catalogue id, taken apart.
struct GpuName {
  std::vector<NameNumber> numbers;
  std::set<std::string> words;
  std::optional<MigProfile> mig;

  [[nodiscard]] bool has(const char* word) const { return words.contains(word); }
};

/// Returns whether the word tells apart different chips that share a number, as with the RTX 6000 and RTX 6000 Ada.
bool names_product_line(std::string_view word) { return word == "ada" || word == "pro" || word == "ti"; }

/// Splits a name into words. LSF writes the driver's name without spaces, so known words are also cut out of others.
std::vector<std::string> name_words(std::string_view name) {
  std::string text = lowercase(name);
  std::ranges::replace_if(text, [](char c) { return !is_letter(c) && !is_digit(c); }, ' ');
  // A site says "nvlink" of its modules, and "nvl" of the cards that have that in their name.
  if (const std::size_t at = text.find("nvlink"); at != std::string::npos) text.replace(at, 6, " sxm ");
  for (const std::string_view word :
       {"nvidia", "tesla", "geforce", "quadro",     "amd",       "instinct", "gpu",
        "rtx",    "gtx",   "dgx",     "hgx",        "mig",       "pcie",     "sxm",
        "oam",    "nvl",   "hbm",     "generation", "blackwell", "server",   "workstation"}) {
    for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + word.size() + 2)) {
      const bool has_version = (word == "sxm" || word == "hbm") && is_digit(text[at + word.size()]);
      text.insert(at + word.size() + (has_version ? 1 : 0), " ");
      text.insert(at, " ");
    }
  }
  std::vector<std::string> words;
  for (const std::string_view word : split(text, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

void add_name_word(std::string_view word, GpuName& name) {
  if (word.starts_with("sxm") || word == "oam" || word.starts_with("hbm3")) name.words.insert("module");
  if (word.starts_with("sxm") || word.starts_with("hbm")) return;
  const auto take = [&](bool digits) {
    const auto end = std::ranges::find_if(word, [&](char c) { return is_digit(c) != digits; });
    std::string run(word.begin(), end);
    word.remove_prefix(run.size());
    if (digits || run.empty()) return run;
    name.words.insert(run);
    return names_product_line(run) ? std::string() : run;
  };
  for (std::string series = take(false); !word.empty();) {
    const NameNumber& number = name.numbers.emplace_back(NameNumber{series, take(true), take(false)});
    // In "4xa100" the x multiplies, and in "1g10gb" the g is a unit.
    series = number.suffix.starts_with('x') || number.suffix == "g" ? number.suffix.substr(1) : number.suffix;
  }
}

GpuName parse_gpu_name(std::string_view text) {
  GpuName name;
  for (const std::string& word : name_words(text)) add_name_word(word, name);
  const auto profile = std::ranges::adjacent_find(name.numbers, [](const NameNumber& slices, const NameNumber& memory) {
    return slices.series.empty() && slices.digits.size() == 1 && slices.suffix == "g" && memory.suffix == "gb";
  });
  if (profile != name.numbers.end()) {
    name.mig = {profile->value(), std::next(profile)->value()};
    name.numbers.erase(profile, profile + 2);
  }
  return name;
}

/// Returns whether two memory sizes are the same, given that names round them, as with 141 and 144 GB.
bool is_same_memory(double gb, double other) { return std::abs(gb - other) <= std::max(0.3, 0.06 * other); }

/// Returns whether a MIG profile has its usual memory on the GPU. One slice has an eighth of the memory, two a quarter,
/// three or four half, and seven all of it.
bool is_usual_profile(const Gpu& gpu, const MigProfile& mig) {
  const double eighths = mig.slices > 4 ? 8 : mig.slices == 3 ? 4 : mig.slices;
  return is_same_memory(mig.gb, gpu.vram_gb.value() * eighths / 8);
}

/// Returns whether the GPU has the profile at all. Those of one, two or four slices also come with twice the memory.
bool offers_profile(const Gpu& gpu, const MigProfile& mig) {
  return is_usual_profile(gpu, mig) ||
         (mig.slices <= 4 && mig.slices != 3 && is_usual_profile(gpu, {mig.slices, mig.gb / 2}));
}

/// A GPU of the catalogue, and how well a name describes it.
struct GpuFit {
  const Gpu* gpu = nullptr;
  std::string model;  ///< the same for all variants of a GPU, such as "a100"
  /// In order of weight: the letter after the number agrees; so does the form; the memory; and how many other words.
  std::tuple<bool, bool, int, std::ptrdiff_t> score;
};

/// Returns whether the number is the model's, perhaps with a memory size run on to it, as in "a10080gb".
bool is_model_number(const NameNumber& number, const NameNumber& model, const Gpu& gpu) {
  if (number.series != model.series || !number.digits.starts_with(model.digits)) return false;
  const std::string memory = number.digits.substr(model.digits.size());
  if (memory.empty()) return !(number.series.empty() && number.is_in_gb());
  return memory.size() > 1 && memory[0] != '0' && (number.is_in_gb() || to_number(memory) == gpu.vram_gb.value());
}

int memory_score(const GpuName& name, const NameNumber& model, const Gpu& gpu) {
  const bool stated = std::ranges::any_of(name.numbers, [&](const NameNumber& number) {
    const bool runs_on = number.series == model.series && number.digits.starts_with(model.digits);
    if (!runs_on && !number.series.empty()) return false;
    const auto gb = to_number(number.digits.substr(runs_on ? model.digits.size() : 0));
    return gb && is_same_memory(*gb, gpu.vram_gb.value());
  });
  if (stated) return 2;
  return name.mig && offers_profile(gpu, *name.mig) ? 1 : 0;
}

std::optional<GpuFit> fit_of(const GpuName& name, const Gpu& gpu) {
  const GpuName id = parse_gpu_name(gpu.id);
  if (id.numbers.empty()) return std::nullopt;
  const NameNumber& model = id.numbers.front();
  GpuFit fit{&gpu, model.series + model.digits};
  if (name.mig && name.numbers.empty()) return offers_profile(gpu, *name.mig) ? std::optional(fit) : std::nullopt;
  const auto number =
      std::ranges::find_if(name.numbers, [&](const NameNumber& n) { return is_model_number(n, model, gpu); });
  if (number == name.numbers.end()) return std::nullopt;
  for (const std::string& word : id.words) {
    if (!names_product_line(word)) continue;
    if (!name.words.contains(word)) return std::nullopt;
    fit.model += word;
  }
  // The driver puts "PCIe" or "NVL" in a card's name, and the memory type only in a module's.
  const bool is_card = name.has("pcie") || name.has("pci") || name.has("nvl");
  const bool same_form = gpu.is_card ? is_card : !is_card && name.has("module");
  const auto shared = [&](const std::string& word) {
    return word.size() > 2 && word != "module" && name.words.contains(word);
  };
  fit.score = {model.suffix == (number->suffix.size() == 1 && number->digits == model.digits ? number->suffix : ""),
               same_form, memory_score(name, model, gpu), std::ranges::count_if(id.words, shared)};
  return fit;
}

std::string letters_and_digits(std::string_view text) {
  std::string kept = lowercase(text);
  std::erase_if(kept, [](char c) { return !is_letter(c) && !is_digit(c); });
  return kept;
}

}  // namespace

GpuMatch match_gpu_type(std::string_view type, const Catalog& catalog, const std::vector<std::string>& preferred) {
  const GpuName name = parse_gpu_name(type);
  const std::string plain = letters_and_digits(type);
  std::vector<GpuFit> fits;
  for (const Gpu& gpu : catalog.gpus.records) {
    if (!plain.empty() && letters_and_digits(gpu.id) == plain) return {&gpu};
    if (auto fit = fit_of(name, gpu)) fits.push_back(std::move(*fit));
  }
  const std::vector<GpuFit> all = fits;
  std::erase_if(fits, [&](const GpuFit& fit) {
    return std::ranges::any_of(all, [&](const GpuFit& o) { return o.model == fit.model && o.score > fit.score; });
  });
  const auto place = [&](const GpuFit& fit) { return std::ranges::find(preferred, fit.gpu->id); };
  const auto is_other = [&](const GpuFit& fit) { return place(fit) == preferred.end(); };
  if (!std::ranges::all_of(fits, is_other)) std::erase_if(fits, is_other);
  std::ranges::stable_sort(fits, {}, [&](const GpuFit& fit) {
    const bool is_rare = name.mig && !is_usual_profile(*fit.gpu, *name.mig);
    return std::tuple(place(fit), is_rare, fit.gpu->is_card, fit.gpu->vram_gb.value());
  });

  GpuMatch match;
  const bool is_one_model = std::ranges::all_of(fits, [&](const GpuFit& fit) { return fit.model == fits[0].model; });
  for (const GpuFit& fit : fits) {
    if (is_one_model && match.gpu == nullptr) {
      match.gpu = fit.gpu;
    } else {
      match.alternatives.push_back(fit.gpu);
    }
  }
  return match;
}

}  // namespace rackcast
