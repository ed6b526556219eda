// The plan keys under "catalog" and "prices".
#include "simcore/planning/plan/sections.hpp"

namespace rackcast::sections {
namespace {

TableOf<Provenance> provenance_fields() {
  TableOf<Provenance> t;
  t.add("source", &Provenance::source, "Source").help("Where the value comes from, such as a quote.");
  t.add("as_of", &Provenance::as_of, "As of").help("The date of the source.");
  t.add("grade", &Provenance::grade, "Grade")
      .one_of("grade", choices_from_ids({"A", "B", "C", "estimate", "plan"}))
      .help("How reliable the source is.");
  return t;
}

}  // namespace

TableOf<CatalogEntry> entry_fields() {
  TableOf<CatalogEntry> t;
  t.shared_name = "entry";
  t.add("kind", &CatalogEntry::kind, "Kind")
      .required()
      .one_of("kind", choices_from_ids(catalog_kinds()))
      .help("The kind of catalogue record.");
  t.add("id", &CatalogEntry::id, "Id").required().help("The id of the record.");
  t.add("field", &CatalogEntry::field, "Field")
      .required()
      .help("The field to set. The field based_on creates a new record as a copy of the one that the value names.");
  t.add("value", &CatalogEntry::value, "Value")
      .required()
      .any_scalar()
      .help("The new value. A range is written as 100..150.");
  t.add("currency", &CatalogEntry::currency, "Currency").help("The currency, if the value is a price.");
  t.include(&CatalogEntry::provenance, provenance_fields());
  return t;
}

TableOf<KeptPrices> kept_price_fields() {
  TableOf<KeptPrices> t;
  t.add("date", &KeptPrices::date, "Date").required().help("The date on which the prices were kept.");
  t.add("servers", &KeptPrices::servers, "Servers").help("The server that was chosen for each node configuration.");
  t.add("entries", &KeptPrices::entries, "Entries", entry_fields()).help("The kept catalogue values.");
  return t;
}

}  // namespace rackcast::sections
