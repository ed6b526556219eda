#include "simcore/procurement/quotes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/procurement/workbook_reader.hpp"

namespace rackcast {
namespace {

constexpr const char* kOffered = "offered";

std::string letters_and_digits(std::string_view words) {
  std::string text = lowercase(words);
  std::erase_if(text, [](char c) { return !is_letter(c) && !is_digit(c); });
  return text;
}

/// Returns whether the text holds the model name `part`. A digit may follow it only as part of a memory size, so that
/// "L4" is not found in "L40S".
bool mentions_model(const std::string& text, const std::string& part) {
  const std::size_t at = text.find(part);
  if (at == std::string::npos) return false;
  const std::size_t end = at + part.size();
  const std::size_t unit = text.find("gb", end);
  return !is_digit(part.back()) || !is_digit(text[end]) || unit == end + 2 || unit == end + 3;
}

}  // namespace

const std::vector<PricedPart>& priced_parts() {
  static const std::vector<PricedPart> parts{{"price.servers", kServersCategory, CostKind::kServers},
                                             {"price.network", kNetworkCategory, CostKind::kNetwork},
                                             {"price.storage", kStorageCategory, CostKind::kStorage},
                                             {"price.racks", kRacksAndCoolingCategory, CostKind::kRacksAndCooling},
                                             {kInstallationKey, "Installation and software"}};
  return parts;
}

Quote::Quote(const std::filesystem::path& file) : file_(file.string()) {
  std::string content = read_file(file);
  const bool is_workbook = content.starts_with("PK") || content.starts_with("\xd0\xcf");
  const std::vector<std::string> sheets =
      is_workbook ? read_workbook(file) : std::vector{decode_text(std::move(content))};
  const auto sheet =
      std::ranges::find_if(sheets, [](const std::string& csv) { return contains(lowercase(csv), "price.servers"); });
  if (sheet == sheets.end())
    throw InputError(file_,
                     "this is not a bidder's response, because it has no row for price.servers. Ask the bidder to fill "
                     "in the form from \"export --document response\".");
  for (const Fields& row : parse_table(*sheet, file_, {kOffered}).rows) {
    if (!row.has("key") && row.has(kOffered))
      row.fail("key", "this answer has no key. Put it in the row of its requirement.");
    if (row.has("key") && !rows_.emplace(lowercase(row.needed_text("key")), row).second)
      row.fail("key", "this key appears twice. Keep one row for it.");
  }
  bidder = text("bidder").value_or(file.stem().string());
}

std::vector<std::string> Quote::keys() const {
  std::vector<std::string> keys(rows_.size());
  std::ranges::transform(rows_, keys.begin(), [](const auto& row) { return row.first; });
  return keys;
}

std::optional<std::string> Quote::text(const std::string& key) const {
  return rows_.contains(key) ? rows_.at(key).text(kOffered) : std::nullopt;
}

std::optional<double> Quote::number(const std::string& key, const std::string& unit) const {
  const auto written = text(key);
  if (!written) return std::nullopt;
  std::string_view figure = *written;
  if (figure.size() > unit.size() && lowercase(figure).ends_with(lowercase(unit)))
    figure = trimmed(figure.substr(0, figure.size() - unit.size()));
  Fields row = rows_.at(key);
  if (const auto [whole, rest] = split_once(figure, '.'); rest.size() == 3 && whole.size() <= 3 && whole != "0")
    row.fail(
        kOffered,
        fmt::format(
            "{} could be thousands or a fraction. Write it with no thousands separator, or with two or four decimals.",
            in_quotes(figure)));
  row.set(kOffered, std::string(figure));
  return row.number(kOffered, 0, 1e14);
}

std::optional<bool> Quote::meets(const Requirement& requirement) const {
  if (!text(requirement.key)) return std::nullopt;
  if (requirement.least || requirement.most) {
    const double value = number(requirement.key, requirement.unit).value_or(0);
    return value >= requirement.least.value_or(value) && value <= requirement.most.value_or(value);
  }
  return rows_.at(requirement.key).choice(kOffered, {"yes y true ja oui included", "no n false nein non nee"}) == 0;
}

std::optional<Money> Quote::price(const std::string& key, const std::string& currency, const Catalog& catalog) const {
  if (lowercase(text(key).value_or("")) == "included") return Money{};
  const auto amount = number(key, text("currency").value_or(""));
  if (!amount) return std::nullopt;
  const std::vector<std::string> codes = catalog.currencies.ids();
  const auto code = rows_.contains("currency") ? rows_.at("currency").choice(kOffered, codes) : std::nullopt;
  if (!code) throw InputError(file_, "it has prices but no currency. Give a code such as EUR in the row \"currency\".");
  return Money(catalog.convert({{*amount, *amount, {}}, codes[*code]}, currency).value());
}

std::vector<Quote> load_quotes(const Plan& plan) {
  if (plan.tender.quotes.empty())
    throw InputError("there are no quotes. Name the bidders' responses with --quote, or in the plan's tender.quotes.");
  std::vector<Quote> quotes;
  for (const std::filesystem::path& file : plan.tender.quotes) {
    Quote quote(file);
    if (std::ranges::count(quotes, quote.bidder, &Quote::bidder) > 0)
      quote.bidder += fmt::format(" ({})", quotes.size() + 1);
    quotes.push_back(std::move(quote));
  }
  return quotes;
}

const Gpu* gpu_named(const std::string& words, std::optional<double> vram_gb, const Catalog& catalog) {
  const std::string text = letters_and_digits(words);
  std::vector<std::pair<int, const Gpu*>> matches;
  for (const Gpu& gpu : catalog.gpus.records) {
    if (letters_and_digits(gpu.id) == text) return &gpu;
    const auto parts = split(gpu.id, '-');
    if (!mentions_model(text, letters_and_digits(parts.front())) ||
        (vram_gb && std::abs(*vram_gb / gpu.vram_gb.value() - 1) > 0.08))
      continue;
    // A longer name is the better match, because "GH200" contains "H200".
    int match_score = static_cast<int>(parts.front().size());
    for (const std::string_view part : parts) match_score += contains(text, letters_and_digits(part)) ? 10 : 0;
    matches.emplace_back(match_score, &gpu);
  }
  std::ranges::stable_sort(matches, std::greater<>(), [](const auto& match) { return match.first; });
  return matches.size() == 1 || (matches.size() > 1 && matches[0].first > matches[1].first) ? matches.front().second
                                                                                            : nullptr;
}

}  // namespace rackcast
