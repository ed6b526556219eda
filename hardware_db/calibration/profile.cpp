#include "hardware_db/calibration/profile.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "hardware_db/support/files.hpp"
#include "hardware_db/support/json_field.hpp"
#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

using Json = nlohmann::ordered_json;

constexpr double kTiny = 1e-18, kHuge = 1e30;

/// Rounds to six significant digits, which is finer than any measurement and gives the same file on every machine.
double rounded(double value) { return to_number(fmt::format("{:.6g}", value)).value_or(value); }

Json& put_fitted(Json& json, const Fitted& fitted) {
  json["value"] = rounded(fitted.value);
  if (fitted.low) json["low"] = rounded(*fitted.low);
  if (fitted.high) json["high"] = rounded(*fitted.high);
  return json;
}

Fitted read_fitted(const JsonField& field) {
  Fitted fitted{field.at("value").number(kTiny, kHuge)};
  field.read("low", fitted.low, 0, kHuge);
  field.read("high", fitted.high, 0, kHuge);
  return fitted;
}

Json write_curve(const Curve& curve) {
  Json json{{"name", curve.name}, {"unit", curve.unit}};
  if (curve.peak) json["peak"] = rounded(*curve.peak);
  put_fitted(json["rate"], curve.fit.rate);
  if (curve.fit.latency_s) put_fitted(json["latency_s"], *curve.fit.latency_s);
  json["knee"] = rounded(curve.fit.knee);
  for (const CurvePoint& point : curve.fit.points) {
    json["points"].push_back({{"size", point.size},
                              {"seconds", rounded(point.seconds)},
                              {"residual", rounded(point.residual)},
                              {"outlier", point.outlier}});
  }
  return json;
}

Curve read_curve(const JsonField& field) {
  field.allow({"name", "unit", "peak", "rate", "latency_s", "knee", "points"});
  Curve curve{field.at("name").text(),
              field.at("unit").one_of("unit", {"operations", "bytes"}),
              {},
              {read_fitted(field.at("rate"))}};
  field.read("peak", curve.peak, kTiny, kHuge);
  if (const auto latency = field.find("latency_s")) curve.fit.latency_s = read_fitted(*latency);
  field.read("knee", curve.fit.knee, 0.1, 10);
  for (const JsonField& point : field.at("points").elements()) {
    point.allow({"size", "seconds", "residual", "outlier"});
    curve.fit.points.push_back({point.at("size").number(kTiny, kHuge), point.at("seconds").number(kTiny, kHuge),
                                point.at("residual").number(-1, kHuge), point.at("outlier").flag()});
  }
  if (curve.fit.points.empty()) field.at("points").fail("a curve needs points. Remove the curve, or calibrate again.");
  return curve;
}

std::vector<std::string> read_sentences(const JsonField& root, const char* key) {
  std::vector<std::string> sentences;
  for (const JsonField& sentence : root.list(key)) sentences.push_back(sentence.text());
  return sentences;
}

}  // namespace

std::string to_json_text(const Profile& profile) {
  Json json{{"format", kProfileFormat},   {"gpu", profile.gpu ? Json(*profile.gpu) : Json()},
            {"sources", profile.sources}, {"values", Json::array()},
            {"flags", profile.flags},     {"notes", profile.notes},
            {"held_out", Json::array()},  {"curves", Json::array()}};
  for (const MeasuredValue& value : profile.values) {
    Json entry{{"kind", value.kind}, {"id", value.id}, {"field", value.field}};
    put_fitted(entry, value.fitted).update({{"source", value.source}, {"as_of", value.as_of}});
    json["values"].push_back(entry);
  }
  for (const HeldOut& test : profile.held_out) {
    json["held_out"].push_back({{"name", test.name},
                                {"measured_s", rounded(test.measured_s)},
                                {"datasheet_s", rounded(test.datasheet_s)},
                                {"catalog_s", rounded(test.catalog_s)},
                                {"profile_s", rounded(test.profile_s)}});
  }
  for (const Curve& curve : profile.curves) json["curves"].push_back(write_curve(curve));
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Profile load_profile(const std::filesystem::path& file) {
  const JsonField root = JsonField::parse(decode_text(read_file(file)), file.string());
  root.require_format(kProfileFormat, "a profile", "Make one with: rackcast calibrate FILE... --out PROFILE.json");
  root.allow({"format", "gpu", "sources", "values", "flags", "notes", "held_out", "curves"});
  Profile profile{.sources = read_sentences(root, "sources"),
                  .flags = read_sentences(root, "flags"),
                  .notes = read_sentences(root, "notes")};
  root.read("gpu", profile.gpu);
  for (const JsonField& field : root.at("values").elements()) {
    field.allow({"kind", "id", "field", "value", "low", "high", "source", "as_of"});
    MeasuredValue value{field.at("kind").one_of("kind", {"gpu", "fabric", "tier"}), field.at("id").text(),
                        field.at("field").text(), read_fitted(field)};
    field.read("source", value.source);
    field.read("as_of", value.as_of);
    profile.values.push_back(value);
  }
  for (const JsonField& field : root.list("held_out")) {
    field.allow({"name", "measured_s", "datasheet_s", "catalog_s", "profile_s"});
    const auto seconds = [&](const char* key) { return field.at(key).number(kTiny, kHuge); };
    profile.held_out.push_back({field.at("name").text(), seconds("measured_s"), seconds("datasheet_s"),
                                seconds("catalog_s"), seconds("profile_s")});
  }
  for (const JsonField& field : root.list("curves")) profile.curves.push_back(read_curve(field));
  return profile;
}

}  // namespace rackcast
