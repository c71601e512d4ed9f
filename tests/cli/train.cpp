#include <csignal>
#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "squasher/io/model_file.hpp"
#include "squasher/io/samples.hpp"
#include "squasher/learning/generators.hpp"
#include "squasher/networks/convert.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

namespace squasher {
namespace {

/// Prices in raw units: 3000 per square metre and 100000 more. The last input never changes.
std::string houses(int first_area) {
  std::string text = "area,sold at,country,price\n";
  for (int area = first_area; area < 200; area += 4) {
    text += std::to_string(area) + "," + std::to_string(1'700'000'000 + area * area * area % 53) + ",49," +
            std::to_string(100'000 + 3000 * area) + "\n";
  }
  return text;
}

std::string images(std::size_t count, std::uint64_t seed) {
  RandomStream random(seed);
  return to_csv(convert<Exact>(draw_images(contrast_distribution({3, 4}), count, random).samples), 12);
}

/// The child inherits an ignored SIGINT, so the signals that come before its handler do no harm.
int run_until_interrupted(const Words& arguments) {
  const auto handler = std::signal(SIGINT, SIG_IGN);
  const pid_t child = start_process(Words{SQUASHER_PROGRAM} + arguments);
  std::signal(SIGINT, handler);
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    usleep(50'000);
    kill(child, SIGINT);
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST_CASE("train regression works in raw units, and eval agrees with its risks", "[train]") {
  const ScratchFolder folder;
  const std::string data = folder.write("train.csv", houses(40));
  const std::string test = folder.write("test.csv", houses(42));
  const std::string network = folder.path("network.json");
  const ProgramRun run = run_squasher(
      {"train", "regression", data, "--test", test, "-o", network, "--plot", folder.path("risk.svg"), "--json"});
  REQUIRE(run.status == 0);
  CHECK(enclosure_of(run.json()["test_risk"]).upper_double() < 1e4 * 1e4);
  for (const auto& [field, file] : {std::pair("risk", data), std::pair("test_risk", test)}) {
    const Interval risk = enclosure_of(run.json()[field]);
    CHECK(risk.relative_accuracy_bits() >= 18);
    CHECK(
        risk.overlaps(enclosure_of(run_squasher({"eval", network, file, "--digits", "30", "--json"}).json()["risk"])));
  }
  CHECK(folder.read("risk.svg").starts_with("<svg"));

  const std::string abroad = folder.write("abroad.csv", "100,1700000000,49\n100,1700000000,1\n");
  const nlohmann::json outputs = run_squasher({"eval", network, abroad, "--json"}).json()["outputs"];
  CHECK(enclosure_of(outputs[0]).overlaps(enclosure_of(outputs[1])));
}

TEST_CASE("train regression copes with next to no data", "[train]") {
  const ScratchFolder folder;
  const auto [text, least_risk] = GENERATE(table<const char*, double>(
      {{"3,7.1\n", 0}, {"1,2,5\n3,4,5\n", 0}, {"1e30,0\n1e30,2\n", 1}, {"0,0\n0,2\n1,9\n1,11\n", 1}}));
  const ProgramRun run =
      run_squasher({"train", "regression", folder.write("data.csv", text), "-o", folder.path("n.json"), "--json"});
  REQUIRE(run.status == 0);
  CHECK(std::abs(enclosure_of(run.json()["risk"]).approx_double() - least_risk) < 1e-9);
}

TEST_CASE("train cnn counts the mistakes that eval's outputs show", "[train]") {
  const ScratchFolder folder;
  const std::string test = folder.write("test.csv", images(50, 2));
  const std::string network = folder.path("network.json");
  const ProgramRun run = run_squasher({"train", "cnn", folder.write("train.csv", images(60, 1)), "--image", "3x4",
                                       "--limit", "40", "--test", test, "--steps", "30", "-o", network, "--json"});
  REQUIRE(run.status == 0);
  const nlohmann::json outputs = run_squasher({"eval", network, test, "--image", "3x4", "--json"}).json()["outputs"];
  const std::vector<Exact> labels = read_samples(test).labels;
  int wrong = 0;
  for (std::size_t i = 0; i < 50; ++i)
    wrong += (enclosure_of(outputs[i]).approx_double() >= 0.5) != (labels[i].sign() > 0);
  CHECK(run.json()["test_error"] == wrong / 50.0);
}

TEST_CASE("eval does not let the pooling of the training be forgotten", "[train]") {
  const ScratchFolder folder;
  const std::string data = folder.write("images.csv", "0,0,0,0.5,0\n1,1,0.5,1,1\n");
  const std::string network = folder.path("network.json");
  const ProgramRun run =
      run_squasher({"train", "cnn", data, "--image", "2x2", "--pool", "2", "--steps", "9", "-o", network, "--json"});
  const Words eval = {"eval", network, data, "--image", "2x2", "--json"};
  check_refused(run_squasher(eval), {"2x2 images pooled by '2'", "--pool 1"});
  CHECK(run_squasher(eval + Words{"--pool", "2"}).json()["risk"] == run.json()["risk"]);
  CHECK(run_squasher(eval + Words{"--pool", "1"}).json()["risk"] != run.json()["risk"]);
  const std::string pooled = folder.write("pooled.csv", "1/8,0\n7/8,1\n");
  CHECK(run_squasher({"eval", network, pooled, "--image", "1x1", "--json"}).json()["risk"] == run.json()["risk"]);
}

TEST_CASE("Ctrl-C saves, and --resume writes the file of an unbroken run", "[train]") {
  const ScratchFolder folder;
  const Words command = GENERATE(false, true)
                            ? Words{"train", "cnn", folder.write("d.csv", images(20, 1)), "--image", "3x4"}
                            : Words{"train", "regression", folder.write("d.csv", houses(40))};
  const Words start = Words{"--subnets", "5", "--seed", "3"} +
                      GENERATE(Words{}, Words{"--frozen", "--step", "1e-5"}, Words{"--step", "1e-352"});
  REQUIRE(run_until_interrupted(command + start + Words{"-o", folder.path("broken"), "--steps", "1e9"}) == 130);
  const std::string done = nlohmann::json::parse(folder.read("broken"))["training"]["steps_done"];
  const std::string steps = std::to_string(std::stoull(done) + 25);

  REQUIRE(run_squasher(command + Words{"-o", folder.path("broken"), "--steps", steps, "--resume"}).status == 0);
  REQUIRE(run_squasher(command + start + Words{"-o", folder.path("whole"), "--steps", steps}).status == 0);
  CHECK(folder.read("broken") == folder.read("whole"));
}

TEST_CASE("after SIGHUP or kill -9, --resume writes the file of an unbroken run", "[train]") {
  const ScratchFolder folder;
  const auto [signal, frozen] = GENERATE(table<int, bool>({{SIGHUP, false}, {SIGKILL, true}}));
  const Words command =
      Words{"train", "regression", folder.write("d.csv", houses(40)), "--subnets", "5", "--step", "1e-7"} +
      (frozen ? Words{"--frozen"} : Words{});
  const Words broken = {"-o", folder.write("broken", "old")};
  const auto on_hangup = std::signal(SIGHUP, SIG_DFL);
  const pid_t child = start_process(Words{SQUASHER_PROGRAM} + command + broken + Words{"--steps", "1e12"});
  std::signal(SIGHUP, on_hangup);
  for (int wait = 0; wait < 6000 && !std::filesystem::exists(folder.path("broken.checkpoint")); ++wait) usleep(10'000);
  kill(child, signal);
  int status = 0;
  waitpid(child, &status, 0);
  CHECK((signal == SIGKILL ? folder.read("broken") == "old" : WEXITSTATUS(status) == 130));

  const std::string saved = folder.read(signal == SIGKILL ? "broken.checkpoint" : "broken");
  const std::uint64_t done = std::stoull(nlohmann::json::parse(saved)["training"]["steps_done"].get<std::string>());
  const Words steps = {"--steps", std::to_string(done + 25)};
  REQUIRE(run_squasher(command + broken + steps + Words{"--resume"}).status == 0);
  REQUIRE(run_squasher(command + steps + Words{"-o", folder.path("whole")}).status == 0);
  CHECK(folder.read("broken") == folder.read("whole"));
  CHECK_FALSE(std::filesystem::exists(folder.path("broken.checkpoint")));
}

TEST_CASE("a network remembers its classes", "[train]") {
  const ScratchFolder folder;
  const std::string data = folder.write("images.csv", "0,0,0\n1,1,1\n0.5,0.5,7\n");
  const std::string network = folder.path("network.json");
  const Words train = {"train", "cnn", data, "--image", "1x2", "-o", network, "--json"};
  REQUIRE(run_squasher(train + Words{"--classes", "1,0", "--steps", "5"}).status == 0);
  const nlohmann::json trained = run_squasher(train + Words{"--resume", "--steps", "500"}).json();
  REQUIRE(trained["training_error"] == 0);

  const auto eval = [&](const std::string& table, const Words& options = {}) {
    return run_squasher(Words{"eval", network, folder.write("e.csv", table), "--image", "1x2", "--json"} + options);
  };
  const nlohmann::json again = eval(folder.read("images.csv")).json();
  CHECK(again["misclassified"] == 0);
  CHECK(again["risk"] == trained["risk"]);
  CHECK(again["read"]["classes"] == nlohmann::json{"1", "0"});
  CHECK(again["read"]["other_classes"] == 1);
  CHECK(eval("1,1,1\n").json()["misclassified"] == 0);
  CHECK(eval("0,0\n1,1\n").json()["classes"] == nlohmann::json{1, 0});
  CHECK(eval("0,0,dark\n1,1,light\n", {"--classes", "light,dark"}).json()["misclassified"] == 0);
  check_refused(eval("0,0,0\n1,1,1\n", {"--classes", "0,1.0"}), {"trained with --classes '1,0'"});
  check_refused(eval("0,0,2\n1,1,1\n"), {"no sample has the label '0'", "--classes"});
}

TEST_CASE("a run that diverges says so and overwrites nothing", "[train]") {
  const ScratchFolder folder;
  const ProgramRun run =
      run_squasher({"train", "regression", folder.write("data.csv", houses(40)), "--step", GENERATE("2", "1e300"), "-o",
                    folder.write("network.json", "old"), "--plot", folder.write("risk.svg", "old")});
  CHECK(run.status == 1);
  CHECK(run.err.find("diverged") != std::string::npos);
  CHECK((folder.read("network.json") == "old" && folder.read("risk.svg") == "old"));
}

TEST_CASE("train --raw takes the paper's start and step on the data as given", "[train]") {
  const ScratchFolder folder;
  const Words command = {"train",  "regression", folder.write("d.csv", "0,1\n1/2,2\n1,6\n"),
                         "--raw",  "--start",    "paper",
                         "--step", "1e-352",     "--steps",
                         "5",      "-o",         folder.path("n.json"),
                         "--json"};
  const ProgramRun run = run_squasher(command + GENERATE(Words{}, Words{"--frozen"}));
  CHECK(run.json()["end"] == "finished");
  CHECK(run.json()["step"] == "1e-352");
  CHECK(enclosure_of(run.json()["mean_risk"]).contains(Rational(14, 3)));
  CHECK(enclosure_of(run.json()["mean_risk"]).relative_accuracy_bits() > 50);

  // Each step adds 2 lambda times the mean label to the output bias.
  const NetworkFile saved = read_network(folder.path("n.json"));
  CHECK((saved.scaling.inputs.empty() && saved.scaling.label.empty()));
  const Rational bias = saved.network.output_bias().to_rational() / Exact::parse("1e-352").to_rational();
  CHECK(bias.to_double() == Approx(5 * 2 * 3).epsilon(1e-13));
}

TEST_CASE("train does not overwrite the label file that it finds beside the images", "[train]") {
  using namespace std::string_literals;
  const ScratchFolder folder;
  const std::string pixels = "\0\0\x08\3\0\0\0\2\0\0\0\1\0\0\0\1\x10\xF0"s;
  const std::string classes = "\0\0\x08\1\0\0\0\2\0\1"s;
  const Words train = {"train", "cnn", folder.write("a-images-idx3", pixels), "--test",
                       folder.write("b-images-idx3", pixels)};
  const std::string own = folder.write("a-labels-idx1", classes);
  const std::string tested = folder.write("b-labels-idx1", classes);
  const std::string network = folder.path("network.json");
  check_refused(run_squasher(train + Words{"-o", own}), {"labels of DATA", "same file"});
  check_refused(run_squasher(train + Words{"-o", network, "--plot", tested}), {"labels of --test", "same file"});
  CHECK(run_squasher(train + Words{"-o", network}).status == 0);
}

TEST_CASE("train refuses what it cannot or should not do", "[train]") {
  const ScratchFolder folder;
  const std::string data = folder.write("data.csv", houses(40));
  const Words output = {"-o", folder.path("network.json")};
  const Words train = Words{"train", "regression", data} + output;
  const Words cnn = Words{"train", "cnn", folder.write("images.csv", images(9, 1)), "--image", "3x4"} + output;
  check_refused(run_squasher(train + Words{"--theorem"}), {"subnets", "steps", "fast-forward"});
  check_refused(run_squasher(cnn + Words{"--theorem"}), {"subnets", "steps", "fast-forward"});
  check_refused(run_squasher(cnn + Words{"--kappa", "4"}), {"3x4"});
  check_refused(run_squasher(cnn + Words{"--c2", "1e400"}), {"c2", "1e12"});
  check_refused(run_squasher(train + Words{"--steps", "1e245"}), {"fast-forward"});
  check_refused(run_squasher(train + Words{"--step", "0"}), {"--step"});
  check_refused(run_squasher(train + Words{"--subnets", "1e7"}), {"weights"});
  check_refused(run_squasher(train + Words{"--test", folder.write("narrow.csv", "1,2\n")}), {"narrow.csv"});
  check_refused(run_squasher({"train", "regression", data, "-o", folder.path("./data.csv")}), {"same file"});
  check_refused(run_squasher({"train", "regression", data, "-o", data + "/n.json", "--steps", "1e12"}),
                {"cannot write"});
  check_refused(run_squasher(train + Words{"--plot", folder.path("risk.png")}), {"SVG"});
  check_refused(run_squasher(train + Words{"--resume"}), {"network.json"});

  REQUIRE(run_squasher(train + Words{"--steps", "5"}).status == 0);
  check_refused(run_squasher(train + Words{"--resume", "--seed", "1"}), {"--seed"});
  check_refused(run_squasher(train + Words{"--resume", "--steps", "4"}), {"5 steps"});
  check_refused(run_squasher(train + Words{"--resume", "--limit", "9"}), {"other samples"});
  check_refused(run_squasher(cnn + Words{"--resume"}), {"kind"});
}

}  // namespace
}  // namespace squasher
