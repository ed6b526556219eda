#include "simcore/planning/plan/grant_json.hpp"

#include <set>

#include "simcore/planning/plan/json_writer.hpp"

namespace rackcast {

GrantSpec read_grant(const JsonField& field, const std::filesystem::path& folder) {
  field.allow({"funder", "years", "book_years", "share", "use_share", "projects"});
  GrantSpec grant;
  if (const auto funder = field.find("funder"))
    grant.funder =
        funder->text().ends_with(".json") ? (folder / funder->text()).string() : funder->one_of("funder", funder_ids());
  field.read("years", grant.years, 0.1, 30);
  field.read("book_years", grant.book_years, 0.1, 30);
  field.read("share", grant.share, 0, 1);
  field.read("use_share", grant.use_share, 0, 1);
  std::set<std::string> taken;
  for (const JsonField& entry : field.list("projects")) {
    entry.allow({"name", "accounts"});
    GrantProject& project = grant.projects.emplace_back(GrantProject{entry.at("name").text()});
    for (const JsonField& account : entry.list("accounts")) {
      if (!taken.insert(project.accounts.emplace_back(account.text())).second)
        account.fail("this account stands twice, and its hours would count twice. Keep it in one project.");
    }
  }
  return grant;
}

nlohmann::ordered_json write_grant(const GrantSpec& grant, const std::filesystem::path& folder) {
  const GrantSpec usual;
  return JsonWriter()
      .put("funder", grant.funder.ends_with(".json") ? path_from(folder, grant.funder) : grant.funder, usual.funder)
      .put("years", grant.years, usual.years)
      .put("book_years", grant.book_years)
      .put("share", grant.share)
      .put("use_share", grant.use_share, usual.use_share)
      .put_each(
          "projects", grant.projects,
          [](const GrantProject& p) { return JsonWriter().put("name", p.name).put("accounts", p.accounts).done(); })
      .done();
}

TenderSpec read_tender(const JsonField& field, const std::filesystem::path& folder) {
  field.allow({"weights", "quotes"});
  TenderSpec tender;
  if (const auto weights = field.find("weights")) {
    weights->allow({"cost", "throughput", "energy", "should"});
    weights->read("cost", tender.cost, 0, 1000);
    weights->read("throughput", tender.throughput, 0, 1000);
    weights->read("energy", tender.energy, 0, 1000);
    weights->read("should", tender.should, 0, 1000);
    if (tender.cost + tender.throughput + tender.energy + tender.should == 0)
      weights->fail("all weights are 0. Raise at least one.");
  }
  for (const JsonField& file : field.list("quotes")) tender.quotes.push_back(folder / file.text());
  return tender;
}

nlohmann::ordered_json write_tender(const TenderSpec& tender, const std::filesystem::path& folder) {
  const TenderSpec usual;
  return JsonWriter()
      .put("weights", JsonWriter()
                          .put("cost", tender.cost, usual.cost)
                          .put("throughput", tender.throughput, usual.throughput)
                          .put("energy", tender.energy, usual.energy)
                          .put("should", tender.should, usual.should)
                          .done())
      .put_each("quotes", tender.quotes, [&](const std::filesystem::path& file) { return path_from(folder, file); })
      .done();
}

}  // namespace rackcast
