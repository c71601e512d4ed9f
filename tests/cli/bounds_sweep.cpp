#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/program.hpp"
#include "squasher/io/files.hpp"
#include "support/catch.hpp"

namespace squasher {
namespace {

const Words regression = {"bounds", "regression", "--d", "1", "--k0", "2", "--L", "2", "--n"};

/// The cells below a heading.
Words column(const std::string& table, const std::string& heading) {
  std::vector<Words> rows;
  std::istringstream lines(table);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
    REQUIRE(rows.back().size() == rows.front().size());
  }
  const auto place = static_cast<std::size_t>(std::ranges::find(rows.at(0), heading) - rows[0].begin());
  Words cells;
  for (std::size_t row = 1; row < rows.size(); ++row) cells.push_back(rows[row].at(place));
  return cells;
}

TEST_CASE("a sweep has its ends and the powers of ten between them", "[bounds]") {
  const std::string table = run_squasher(regression + Words{"50:2000"}).out;
  CHECK(column(table, "n") == Words{"50", "100", "1000", "2000"});
  CHECK(column(table, "S4") == Words{"fails", "fails", "holds", "holds"});
  const Interval subnets =
      Interval::parse("[" + column(table, "k_n_lo")[3] + "," + column(table, "k_n_hi")[3] + "]", Bits{64});
  CHECK(subnets.contains(pow(Rational(2000), 37)));
  CHECK(subnets.relative_accuracy_bits() > 30);

  const ScratchFolder folder;
  const std::string file = folder.write("table.csv", "");
  const ProgramRun run = run_squasher(regression + Words{"50:2000", "-o", file, "--json"});
  CHECK(read_file(file) == table);
  CHECK(run.json()["rows"].at(3)["quantities"] ==
        run_squasher(regression + Words{"2000", "--json"}).json()["quantities"]);
}

TEST_CASE("a sweep with a number of rows has equal ratios", "[bounds]") {
  CHECK(column(run_squasher(regression + Words{"10:160:5"}).out, "n") == Words{"10", "20", "40", "80", "160"});
  const std::string table = run_squasher({"bounds", "cnn", "--kappa", "1", "--L", "2", "--n", "10:1e60:3"}).out;
  CHECK(column(table, "n") == Words{"10", "316228e25", "1e60"});
  CHECK(column(table, "below_half") == Words{"fails", "holds", "holds"});
}

TEST_CASE("a sweep that makes no sense is refused", "[bounds]") {
  for (const char* sweep : {"100:10", "1:10", "10:", "10:100:1", "10:100:3:4", "10:1e3000", "a:b"}) {
    check_refused(run_squasher(regression + Words{sweep}), {"--n"});
  }
  check_refused(run_squasher(regression + Words{"10", "-o", "table.csv"}), {"sweep"});
}

}  // namespace
}  // namespace squasher
