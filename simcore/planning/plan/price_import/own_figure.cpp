#include "simcore/planning/plan/price_import/own_figure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "hardware_db/catalog/entry_reader.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/plan_fields.hpp"
#include "simcore/planning/plan/prices.hpp"

namespace rackcast {
namespace own_figures {
namespace {

const std::vector<std::pair<std::string, FigureTerms>>& plan_figures() {
  const auto money = [](const char* name, const char* unit, const char* topic) {
    return FigureTerms{.name = name, .unit = unit, .is_money = true, .topic = topic};
  };
  const auto share = [](const char* name, const char* unit, const char* topic) {
    return FigureTerms{.name = name, .unit = unit, .is_share = true, .topic = topic};
  };
  const auto number = [](const char* name, const char* unit, const char* topic) {
    return FigureTerms{.name = name, .unit = unit, .topic = topic};
  };
  static const std::vector<std::pair<std::string, FigureTerms>> figures{
      {"site.electricity_per_kwh", money("Electricity", "per kWh", "site")},
      {"site.space_per_kw_month", money("Colocation", "per kW-month", "site")},
      {"site.staff_per_year", money("Staff", "per person-year", "site")},
      {"site.pue", number("PUE", "", "site")},
      {"site.max_rack_kw", number("Power limit per rack", "kW", "site")},
      {"site.max_rack_kg", number("Weight limit per rack", "kg", "site")},
      {"site.grid_g_per_kwh", number("Grid carbon intensity", "g CO2e per kWh", "site")},
      {"site.internet_gbps", number("Bandwidth to the cloud", "Gb/s", "site")},
      {"workload.growth", share("Demand growth", "per year", "money")},
      {"finance.support_share", share("Support", "of the capital cost per year", "money")},
      {"finance.warranty_years", number("Warranty", "years", "money")},
      {"finance.staff_fte", number("Staff needed", "FTE", "money")},
      {"finance.discount_rate", share("Discount rate", "", "money")},
      {"finance.inflation", share("Inflation", "per year", "money")},
      {"finance.tax_rate", share("Tax", "", "money")},
      {"finance.wait_cost_per_hour", money("Cost of waiting", "per job and hour", "money")},
      {"finance.lease_rate", share("Lease interest rate", "", "money")},
      {"finance.residual_share", share("Residual value", "of the capital cost", "money")},
      {"finance.lead_months", number("Delivery time", "months", "money")},
      {"finance.licence_per_gpu_year", money("Licences", "per GPU-year", "money")},
      {"cloud.discount", share("Cloud discount", "off the list prices", "cloud")},
      {"cloud.price_trend", share("Cloud price trend", "per year", "cloud")},
      {"cloud.startup_minutes", number("Start-up time of an instance", "min", "cloud")},
      {"cloud.idle_minutes", number("Idle time before an instance is released", "min", "cloud")},
      {"cloud.egress_gb_per_gpu_hour", number("Egress volume", "GB per GPU-hour", "cloud")},
      {"cloud.staff_fte", number("Staff when renting", "FTE", "cloud")}};
  return figures;
}

/// Returns the catalogue entry that a key names, without a value. The kinds "nodes" and "storage" are a candidate's.
std::optional<CatalogEntry> place_of(const std::string& key) {
  static const std::map<std::string_view, const char*> fields{{"gpu", "price"},
                                                              {"server", "price"},
                                                              {"part", "price"},
                                                              {"tier", "price_per_tb"},
                                                              {"rule", "value"},
                                                              {"cooling", "plant_per_kw"},
                                                              {"provider", ""},
                                                              {"offer", "usd_per_hour"},
                                                              {"storage", "price_per_tb"},
                                                              {"nodes", "price"},
                                                              {"api", ""}};
  const auto [kind, id] = split_once(key, ':');
  if (!fields.contains(kind) || id.empty()) return std::nullopt;
  if (kind != "provider" && kind != "api") return CatalogEntry{std::string(kind), std::string(id), fields.at(kind)};
  const std::size_t colon = std::min(id.rfind(':'), id.size() - 1);
  return CatalogEntry{std::string(kind), std::string(id.substr(0, colon)), std::string(id.substr(colon + 1))};
}

bool is_of_candidate(const CatalogEntry& place) { return place.kind == "nodes" || place.kind == "storage"; }

const char* priced_per(const CatalogEntry& place) {
  if (place.kind == "nodes") return "per complete node, with its GPUs, cores and memory";
  if (place.kind == "api") return "per million tokens";
  if (place.field.ends_with("_hour")) return "per hour";
  if (place.field.ends_with("_tb_month")) return "per TB-month";
  if (place.field.ends_with("_tb")) return "per TB";
  if (place.field.ends_with("_kw")) return "per kW";
  return place.id.ends_with("_gb") ? "per GB" : "each";
}

/// Returns the field of a key such as "site.pue", and the section of the plan that holds it.
template <typename AnyPlan>
auto field_in(AnyPlan& plan, const std::string& key) {
  const auto [section, name] = split_once(key, '.');
  const Field& outer = plan_fields().at(std::string(section));
  return std::pair(&outer.table->at(std::string(name)), outer.item(&plan, 0));
}

/// One of a service's numbers, as a key such as "services[0].mean_load" names it.
struct ServiceFigure {
  std::size_t service = 0;
  double ApiPrices::* price = nullptr;  ///< null for the mean load

  /// Returns null if the plan has no such service, or gives no API prices for it.
  template <typename AnyPlan>
  [[nodiscard]] auto number_in(AnyPlan& plan) const -> decltype(&plan.services[0].mean_load) {
    if (service >= plan.services.size()) return nullptr;
    auto& spec = plan.services[service];
    if (price == nullptr) return &spec.mean_load;
    return spec.api ? &(*spec.api.*price) : nullptr;
  }
};

std::optional<ServiceFigure> service_figure(const std::string& key) {
  const auto [list, rest] = split_once(key, '[');
  const auto [digits, name] = split_once(rest, ']');
  if (list != "services" || digits.empty() || digits.size() > 6 || !std::ranges::all_of(digits, is_digit))
    return std::nullopt;
  const auto service = static_cast<std::size_t>(to_number(digits).value_or(0));
  if (name == ".api.input_per_million") return ServiceFigure{service, &ApiPrices::input_per_million};
  if (name == ".api.output_per_million") return ServiceFigure{service, &ApiPrices::output_per_million};
  return name == ".mean_load" ? std::optional(ServiceFigure{service}) : std::nullopt;
}

/// Lists the stated prices of a candidate that a key stands for.
std::vector<std::optional<double>*> prices_in(Candidate& candidate, const CatalogEntry& place) {
  std::vector<std::optional<double>*> prices;
  for (std::size_t index = 0; index < candidate.cluster.nodes.size(); ++index) {
    if (place.kind == "nodes" && place.id == std::to_string(index + 1))
      prices.push_back(&candidate.cluster.nodes[index].price);
  }
  for (StorageSpec& storage : candidate.cluster.storage) {
    if (place.kind == "storage" && storage.tier == place.id && !storage.owned) prices.push_back(&storage.price_per_tb);
  }
  return prices;
}

/// The offer that a key names. If the catalogue has the instance only in other regions, `new_region` is set.
struct NamedOffer {
  const CloudOffer* offer = nullptr;
  std::optional<std::string> new_region;
};

NamedOffer offer_named(const std::string& id, const Catalog& catalog) {
  NamedOffer named;
  for (const CloudOffer& offer : catalog.offers) {
    const std::string stem = offer.provider + '/' + offer.instance;
    if (id != stem && !id.starts_with(stem + '/')) continue;
    if (id == stem || !offer.region || id == stem + '/' + *offer.region) return {&offer};
    if (named.offer == nullptr) named = {&offer, id.substr(stem.size() + 1)};
  }
  return named;
}

/// Returns what is left of a provider's list prices after the plan's discount.
double paid_share(const Plan& plan, const std::string& provider) {
  return provider == plan.cloud.provider.value_or(kDefaultProvider) ? 1 - plan.cloud.discount.value_or(0) : 1;
}

Price price_in(const CatalogEntry& entry) {
  const std::size_t dots = entry.value.find("..");
  const double low = to_number(entry.value.substr(0, dots)).value_or(0);
  const double high = dots == std::string::npos ? low : to_number(entry.value.substr(dots + 2)).value_or(low);
  return {{low, high, entry.provenance}, entry.currency.empty() ? "USD" : entry.currency};
}

std::vector<CatalogEntry> entries_for(CatalogEntry entry, const TypedFigure& figure, const Plan& plan,
                                      const Catalog& catalog) {
  const NamedOffer named = entry.kind == "offer" ? offer_named(entry.id, catalog) : NamedOffer{};
  const std::string id = entry.id;
  if (named.offer != nullptr) entry.id = named.offer->id;
  entry.value = trimmed(figure.text);
  entry.provenance = figure.provenance;
  entry = EntryReader(catalog).read(entry, figure.mark, plan.currency.value_or(kDefaultCurrency));
  if (named.offer == nullptr) return {entry};

  const Price dollars = catalog.convert(price_in(entry), "USD");
  entry.value = fmt::format("{:.8g}", dollars.value() / paid_share(plan, named.offer->provider));
  entry.currency = "USD";
  if (!named.new_region) return {entry};
  entry.id = id;
  const auto text = [&](const char* field, const std::string& value) {
    return CatalogEntry{"offer", id, field, value, "", figure.provenance};
  };
  return {text(kBasedOn, named.offer->id), text("instance", named.offer->instance), text("region", *named.new_region),
          entry};
}

double number_typed(const TypedFigure& figure, const FigureTerms& terms, const Plan& plan, const Catalog& catalog) {
  std::string_view text = trimmed(figure.text);
  if (terms.is_share && text.ends_with('%')) text.remove_suffix(1);
  const std::string currency = plan.currency.value_or(kDefaultCurrency);
  const std::string unit = terms.is_money ? std::string(split_once(terms.unit, ' ').second) : terms.unit;
  const Amount amount =
      read_amount(text, {terms.is_share ? "" : unit, terms.is_money, terms.is_money ? currency : "", figure.mark});
  if (terms.is_share) return amount.value / 100;
  return amount.currency.empty()
             ? amount.value
             : catalog.convert({{amount.value, amount.value, {}}, amount.currency}, currency).value();
}

void require_range(double number, FieldRange range, const TypedFigure& figure, const FigureTerms& terms) {
  if (number >= range.least && number <= range.most) return;
  const auto shown = [&](double bound) {
    return terms.is_share  ? fmt::format("{:.4g}%", 100 * bound)
           : bound >= 1000 ? grouped(bound)
                           : fmt::format("{}", bound);
  };
  throw InputError(fmt::format("found {}. Give a number from {} to {}.", in_quotes(figure.text), shown(range.least),
                               shown(range.most)));
}

std::optional<Fact> stated_for_service(const Plan& plan, const ServiceFigure& figure) {
  const double* number = figure.number_in(plan);
  if (number == nullptr || (figure.price == nullptr && *number == ServiceSpec{}.mean_load)) return std::nullopt;
  return Fact{*number, *number, Provenance::from_plan()};
}

void set_candidate_price(Plan& plan, const CatalogEntry& place, const TypedFigure& figure, double price) {
  const std::size_t index = candidate_index(plan, figure.candidate);
  const auto prices =
      index < plan.candidates.size() ? prices_in(plan.candidates[index], place) : std::vector<std::optional<double>*>{};
  if (prices.empty())
    throw InputError(fmt::format("the candidate buys no such {}. Name the candidate whose price this is.", place.kind));
  for (std::optional<double>* stated : prices) *stated = price;
}

}  // namespace
}  // namespace own_figures

std::optional<FigureTerms> terms_of_figure(const std::string& key) {
  for (const auto& [path, terms] : own_figures::plan_figures()) {
    if (path == key) return terms;
  }
  if (const auto figure = own_figures::service_figure(key)) {
    if (figure->price == nullptr) return FigureTerms{.name = "Mean load", .unit = "of the peak load", .is_share = true};
    return FigureTerms{.name = "Price", .unit = "per million tokens", .is_money = true};
  }
  const auto place = own_figures::place_of(key);
  if (!place) return std::nullopt;
  return FigureTerms{.name = "Price",
                     .unit = own_figures::priced_per(*place),
                     .is_money = true,
                     .keeps_source = !own_figures::is_of_candidate(*place)};
}

std::vector<std::string> plan_figure_keys() {
  std::vector<std::string> keys;
  for (const auto& [path, terms] : own_figures::plan_figures()) keys.push_back(path);
  return keys;
}

std::optional<Fact> own_figure(const Plan& plan, const std::string& key, const std::string& candidate,
                               const Catalog& catalog) {
  using namespace own_figures;  // NOLINT(google-build-using-namespace)
  if (!terms_of_figure(key)) return std::nullopt;
  if (const auto figure = service_figure(key)) return stated_for_service(plan, *figure);
  std::optional<CatalogEntry> place = place_of(key);
  if (!place) {
    const Plan unstated;
    const auto [field, section] = field_in(plan, key);
    const FieldValues values = field->values(section);
    if (values.empty() || values == field->values(field_in(unstated, key).second)) return std::nullopt;
    return Fact{values.front().number, values.front().number, Provenance::from_plan()};
  }
  if (is_of_candidate(*place)) {
    const auto named = std::ranges::find(plan.candidates, candidate, &Candidate::name);
    Candidate design = named != plan.candidates.end() ? *named : Candidate{};
    const auto prices = prices_in(design, *place);
    const std::optional<double> price = prices.empty() ? std::nullopt : *prices.front();
    const auto differs = [&](const std::optional<double>* other) { return *other != price; };
    if (!price || std::ranges::any_of(prices, differs)) return std::nullopt;
    return Fact{*price, *price, Provenance::from_plan()};
  }
  double paid = 1;
  if (place->kind == "offer") {
    const NamedOffer named = offer_named(place->id, catalog);
    if (named.offer == nullptr || named.new_region) return std::nullopt;
    place->id = named.offer->id;
    paid = paid_share(plan, named.offer->provider);
  }
  const auto entry = std::ranges::find_if(plan.catalog, [&](const CatalogEntry& e) { return e.has_place_of(*place); });
  if (entry == plan.catalog.end() || !entry->provenance.is_users()) return std::nullopt;
  const Price price = price_in(*entry);
  if (catalog.currencies.find(price.currency) == nullptr) return std::nullopt;
  const double local = paid * catalog.convert(price, plan.currency.value_or(kDefaultCurrency)).value();
  return Fact{local, local, entry->provenance};
}

void use_own_figure(Plan& plan, const TypedFigure& figure, const Catalog& base) {
  using namespace own_figures;  // NOLINT(google-build-using-namespace)
  const std::optional<FigureTerms> terms = terms_of_figure(figure.key);
  if (!terms) throw InputError(unknown("key", figure.key, plan_figure_keys()));
  if (trimmed(figure.text).empty()) throw InputError("there is no figure. Give a number.");
  const auto catalog = catalog_of(plan, base);
  const std::optional<CatalogEntry> place = place_of(figure.key);
  if (place && !is_of_candidate(*place)) {
    const std::vector<CatalogEntry> added = entries_for(*place, figure, plan, *catalog);
    std::vector<CatalogEntry> all = catalog->entries;
    all.insert(all.end(), added.begin(), added.end());
    [[maybe_unused]] const Catalog validated = Catalog::with(all);
    put_entries(plan.catalog, added);
    return;
  }
  const double number = number_typed(figure, *terms, plan, *catalog);
  if (const auto of_service = service_figure(figure.key)) {
    double* stated = of_service->number_in(plan);
    if (stated == nullptr)
      throw InputError("the plan has no such service, or gives no API prices for it. Check the key.");
    require_range(number, terms->is_share ? FieldRange{0.001, 1} : FieldRange{0, 1e9}, figure, *terms);
    *stated = number;
    return;
  }
  if (place) {
    require_range(number, {0, place->kind == "nodes" ? 1e13 : 1e9}, figure, *terms);
    set_candidate_price(plan, *place, figure, number);
    return;
  }
  const auto [field, section] = field_in(plan, figure.key);
  require_range(number, field->narrowed_range ? field->narrowed_range(FieldScope().with(plan)) : field->range, figure,
                *terms);
  field->set_values(section, {{.number = number}});
}

}  // namespace rackcast
