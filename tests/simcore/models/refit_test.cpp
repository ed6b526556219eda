#include "simcore/estimating/constant_fit.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "resources/resources.hpp"
#include "simcore/estimating/least_squares.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {

TEST_CASE("a fit finds the constants behind its data, whatever a few odd points say") {
  const auto errors = [](const std::vector<double>& c) {
    std::vector<double> log_errors;
    for (int x = 1; x <= 100; ++x)
      log_errors.push_back(std::log((c[0] + c[1] * x) / ((30 + 2 * x) * (x % 25 == 0 ? 3 : 1))));
    return log_errors;
  };
  CHECK_THAT(fit_constants(errors, std::vector<double>(100, 1), {10, 10}),
             Catch::Matchers::Approx(std::vector{30.0, 2.0}).epsilon(0.03));
}

TEST_CASE("the shipped constants are those of a refit, and meet their bars on the published runs") {
  const Refit fit = refit({std::nullopt, catalog()}, catalog());
  const auto shipped = nlohmann::json::parse(resource("catalog/constants.json"));
  for (const auto& [name, value] : fit.constants) {
    INFO(name);
    CHECK(shipped["constants"][name].get<double>() == Approx(value).epsilon(0.01));
  }
  for (const ClassFit& c : fit.classes)
    CHECK(JobClasses::built_in().at(c.accuracy.name).memory_share == Approx(c.memory_share).margin(0.011));

  const auto errors_of = [&](const std::string& name) {
    return std::ranges::find(fit.series, name, [](const SeriesFit& series) { return series.overall.name; })
        ->overall.fitted;
  };
  CHECK(errors_of("training").median < 0.03);
  CHECK(errors_of("training").p90 < 0.10);
  CHECK(errors_of("inference").median < 0.09);
  CHECK(errors_of("inference").p90 < 0.25);
  CHECK(errors_of("collectives of 64 MiB and more").median < 0.10);
}

TEST_CASE("TCP between nodes lies within what nccl-tests measured") {
  const auto gbs = [](const char* fabric) {
    return open_network(catalog().gpus.at("H100-SXM"), 8, {&catalog().fabrics.at(fabric)}, 2, catalog().constants)
               .nodes.rate /
           kGigabytePerSecond;
  };
  CHECK(gbs("tcp-100") > 3.7);
  CHECK(gbs("tcp-100") < 8.2);
  CHECK(gbs("tcp-10") < 1.25);
}

TEST_CASE("tables that are missing are named") {
  const Folder folder;
  CHECK_THROWS_WITH(refit({folder.path(), catalog()}, catalog()), Contains("collectives.csv: no such file"));
}

}  // namespace rackcast::test
