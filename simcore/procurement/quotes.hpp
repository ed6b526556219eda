#pragma once

#include "simcore/procurement/requirements.hpp"
#include "workloads/readers/fields.hpp"

namespace rackcast {

/// A part of the scope, named as its category in a bill of materials.
struct PricedPart {
  const char* key;
  const char* name;
};

[[nodiscard]] const std::vector<PricedPart>& priced_parts();
inline constexpr const char* kSupportKey = "price.support";

/// A bidder's answers. Each accessor gives nothing where there is none, and throws InputError for one that is unclear.
class Quote {
 public:
  /// From a response workbook, or its CSV. Throws InputError.
  explicit Quote(const std::filesystem::path& file);

  std::string bidder;
  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] std::optional<std::string> text(const std::string& key) const;
  /// The unit may follow it.
  [[nodiscard]] std::optional<double> number(const std::string& key, const std::string& unit = "") const;
  [[nodiscard]] std::optional<bool> meets(const Requirement& requirement) const;
  /// In `currency`.
  [[nodiscard]] std::optional<Money> price(const std::string& key, const std::string& currency,
                                           const Catalog& catalog) const;

 private:
  std::string file_;
  std::map<std::string, Fields> rows_;
};

/// Those that the plan names, each with a name of its own. Throws InputError.
[[nodiscard]] std::vector<Quote> load_quotes(const Plan& plan);

/// The catalogue's GPU that a bidder's words name. Null where they name none, or several.
[[nodiscard]] const Gpu* gpu_named(const std::string& words, std::optional<double> vram_gb, const Catalog& catalog);

/// The design, with what the quote states in its place. Throws InputError where that cannot be built.
[[nodiscard]] Candidate candidate_of(const Quote& quote, Candidate design, const Catalog& catalog);

}  // namespace rackcast
