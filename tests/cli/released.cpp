// What release 0.1.0 stored opens whole. The risks are those that it printed.

#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "squasher/io/case_file.hpp"
#include "squasher/io/files.hpp"
#include "squasher/io/model_file.hpp"
#include "support/catch.hpp"

namespace squasher {
namespace {

using nlohmann::json;

const std::string released = "tests/data/released/";
const Words table = {released + "table.csv"};
const Words images = {released + "images.csv", "--image", "2x4", "--pool", "2", "--classes", "8,3"};

TEST_CASE("a released network file loses no field, and gives the risk that it gave", "[released]") {
  const auto [name, risk] = GENERATE(Catch::Generators::table<std::string, const char*>({
      {"regression.json", "[0.235853482448509954, 0.23585348244851434]"},
      {"interrupted.json", "[1.46273148368832806, 1.4627314836883345]"},
      {"cnn.json", "[0.253300990109529722, 0.253300990109531388]"},
  }));
  const ScratchFolder folder;
  write_network(folder.path("again"), read_network(released + name));
  CHECK(json::parse(folder.read("again")) == json::parse(read_file(released + name)));

  const ProgramRun run =
      run_squasher(Words{"eval", released + name, "--digits", "30", "--json"} + (name == "cnn.json" ? images : table));
  CHECK(Interval::parse(risk, Bits{128}).contains(enclosure_of(run.json()["risk"])));
}

TEST_CASE("train --resume goes on with a released run", "[released]") {
  const std::string name = GENERATE("regression.json", "interrupted.json", "cnn.json");
  const ScratchFolder folder;
  const std::string network = folder.write(name, read_file(released + name));
  const Words train = (name == "cnn.json" ? Words{"train", "cnn"} + images : Words{"train", "regression"} + table) +
                      Words{"-o", network, "--resume", "--json", "--steps"};
  const std::uint64_t done = std::stoull(read_network(network).training.at("steps_done"));
  const json before = run_squasher(train + Words{std::to_string(done)}).json();
  const json after = run_squasher(train + Words{std::to_string(done + 100)}).json();
  CHECK(after["steps"] == std::to_string(done + 100));
  CHECK(less(enclosure_of(after["risk"]), enclosure_of(before["risk"])) == Verdict::proved);
}

TEST_CASE("a released case file loses no value, and its claim or mutant ends as expected", "[released]") {
  const ScratchFolder folder;
  const std::string all = read_file(released + "cases.txt");
  std::size_t count = 0;
  for (std::size_t start = 0, end = 0; (end = all.find("\n}\n", start)) != std::string::npos;
       start = end + 3, ++count) {
    const std::string text = all.substr(start, end + 3 - start);
    CHECK(json::parse(to_json(parse_case(text))) == json::parse(text));
    const ProgramRun run = run_squasher({"verify", "--case", folder.write("case.json", text)});
    CAPTURE(text.substr(0, text.find("\"values\"")), run.err);
    CHECK(run.status == 0);
  }
  CHECK(count == 110);
}

}  // namespace
}  // namespace squasher
