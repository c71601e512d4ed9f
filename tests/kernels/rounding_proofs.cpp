// Fills the scripts of proofs/rounding with the constants that the kernels compile, and runs Gappa and Sollya on them.
// The radius rules are proved in Coq, whose copy of the constants is compared here.

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "scalars/ball/ball_rules.hpp"
#include "scalars/ball/floating/constants.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace squasher {
namespace {

const std::filesystem::path proofs = "proofs/rounding";

struct Constants {
  std::map<std::string, double> numbers;
  std::vector<double> taylor = {exp_constants::taylor.begin(), exp_constants::taylor.end()};
};

Constants compiled_constants() {
  using namespace floating;
  Constants constants;
  constants.numbers = {
      {"log2_e", exp_constants::log2_e},
      {"log_2_high", exp_constants::log_2_high},
      {"log_2_low", exp_constants::log_2_low},
      {"exp_error", exp_constants::exp_error * 0x1p-53},
      {"sigmoid_error", exp_constants::sigmoid_error * 0x1p-53},
      {"slope_error", exp_constants::slope_error * 0x1p-53},
      {"largest_argument", std::max(std::ldexp(1, wide::max_sigmoid_exponent), ball_constants::saturation)},

      {"unit_roundoff", ball_constants::unit_roundoff},
      {"ball_inflation", ball_constants::inflation - 1},
      {"blocked_inflation", ball_constants::blocked_inflation - 1},
      {"least_radius", ball_constants::least_radius},
      {"saturation", ball_constants::saturation},
      {"ball_max_terms", double{BallRules<OneLane, 1>::max_terms}},

      {"radius_inflation", radius_inflation},
      {"max_sigmoid_radius", max_sigmoid_radius},
      {"max_divisor_radius", max_divisor_radius},
      {"divisor_growth", divisor_growth},
      {"wide_max_terms", wide::max_terms},
      {"wide_max_shift", wide::max_shift},
      {"radius_floor", wide::radius_floor},
      {"wide_rounding_error", wide::rounding_error},

      {"long_max_terms", limbs::max_terms},
      {"headroom", limbs::headroom},
      {"long_max_sigmoid_exponent", limbs::max_sigmoid_exponent},
      {"long_log2_e", limbs::log2_of_e},
      {"reduction_offset", limbs::reduction_offset},
      {"digit_bits", limbs::digit_bits},
      {"table_count", limbs::table_count},
      {"reciprocal_margin", limbs::reciprocal_margin},
      {"truncation_error", limbs::truncation_error},
      {"reciprocal_error", limbs::reciprocal_error}};
  for (const int size : {3, 5, 10, 20}) {
    constants.numbers[fmt::format("term_error_{}", size)] = limbs::term_error(size);
    constants.numbers[fmt::format("exp_error_{}", size)] = limbs::exp_error(size);
    constants.numbers[fmt::format("sigmoid_error_{}", size)] = limbs::sigmoid_error(size);
  }
  std::ifstream bounds(proofs / "intermediate_bounds.txt");
  for (std::string name, value; bounds >> name >> value;) constants.numbers[name] = std::stod(value);
  return constants;
}

std::string text_for(const std::string& name, const Constants& constants) {
  const std::vector<double>& taylor = constants.taylor;
  if (name == "taylor_list") return fmt::format("{:a}", fmt::join(taylor, ", "));
  if (name != "horner_steps") return fmt::format("{:a}", constants.numbers.at(name));
  std::string steps;
  for (std::size_t i = taylor.size() - 1; i-- > 0;) {
    const bool first = i + 2 == taylor.size();
    const std::string later = first ? fmt::format("{:a}", taylor.back()) : std::to_string(i + 1);
    steps += fmt::format("p{0} = rnd({1}{3} * r + {4:a});\nP{0} = {2}{3} * r + {4:a};\n", i, first ? "" : "p",
                         first ? "" : "P", later, taylor[i]);
  }
  return steps;
}

std::string read_text(const std::filesystem::path& path) {
  const std::ifstream file(path);
  REQUIRE(file.good());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

/// Replaces each <<name>>.
std::string filled(std::string script, const Constants& constants) {
  for (std::size_t open = 0; (open = script.find("<<", open)) != std::string::npos;) {
    const std::size_t close = script.find(">>", open);
    script.replace(open, close + 2 - open, text_for(script.substr(open + 2, close - open - 2), constants));
  }
  return script;
}

struct Outcome {
  bool proved;
  /// The tool ran, and names a claim that it could not show.
  bool rejected;
  std::string output;
};

Outcome prove(const std::string& name, const Constants& constants) {
  const bool for_gappa = name.ends_with(".g");
  const ScratchFolder folder;
  const std::string text = filled(read_text(proofs / name), constants);
  const std::string script =
      folder.write(name, for_gappa ? text : read_text(proofs / "checks.sollya") + text + "quit;\n");
  const char* tool = for_gappa ? "gappa -Eprecision=120 -Echange-threshold=0 -Edichotomy=10" : "sollya";
  const int status = std::system(fmt::format("{} '{}' > '{}' 2>&1", tool, script, folder.path("log")).c_str());
  const std::string output = folder.read("log");
  // Gappa's warnings count as failure: it only warns of a hint that it cannot verify.
  return {status == 0 && output == (for_gappa ? "" : "proved\n"),
          output.find(for_gappa ? "some properties were not satisfied" : "does not hold") != std::string::npos, output};
}

void check_rejected(const std::string& script, const Constants& constants) {
  const Outcome outcome = prove(script, constants);
  CAPTURE(script, outcome.output);
  CHECK(outcome.rejected);
}

}  // namespace

TEST_CASE("Gappa and Sollya prove the kernels' error constants", "[proofs]") {
  int scripts = 0;
  for (const auto& entry : std::filesystem::directory_iterator(proofs)) {
    const std::string name = entry.path().filename();
    if (name == "checks.sollya" || (!name.ends_with(".g") && !name.ends_with(".sollya"))) continue;
    const Outcome outcome = prove(name, compiled_constants());
    CAPTURE(name, outcome.output);
    CHECK(outcome.proved);
    ++scripts;
  }
  CHECK(scripts == 8);
}

TEST_CASE("the Coq proofs of the radius rules have the constants that the kernels compile", "[proofs]") {
  const Constants constants = compiled_constants();
  std::istringstream words(read_text("proofs/coq/rounding/Constants.v"));
  int definitions = 0;
  for (std::string word, name, value; words >> word;) {
    if (word != "Definition") continue;
    words >> name >> word >> value;
    CAPTURE(name, value);
    std::size_t length = 0;
    CHECK(std::stod(value, &length) == constants.numbers.at(name));
    CHECK((value.substr(length).empty() || value.substr(length) == "." || value.substr(length) == "%Z."));
    ++definitions;
  }
  CHECK(definitions == 18);
}

TEST_CASE("halving any error constant makes a proof fail", "[proofs]") {
  std::map<std::string, std::vector<std::string>> constants_of = {
      {"exp_reduction.g", {"reduced_range", "reduction_error"}},
      {"exp_polynomial.sollya", {"polynomial_error", "log_2_tail"}},
      {"exp_horner.g", {"horner_error"}},
      {"exp_total.g", {"exp_error"}},
      {"sigmoid.g", {"sigmoid_error", "slope_error"}},
      {"one_rounding.g", {"unit_roundoff", "wide_rounding_error"}},
      {"long_ball.sollya", {"reciprocal_error", "reciprocal_margin", "reduction_offset"}}};
  for (const char* name : {"term_error", "exp_error", "sigmoid_error"}) {
    for (const int size : {3, 5, 10, 20}) constants_of["long_ball.sollya"].push_back(fmt::format("{}_{}", name, size));
  }
  for (const auto& [script, names] : constants_of) {
    for (const std::string& name : names) {
      CAPTURE(name);
      Constants constants = compiled_constants();
      constants.numbers.at(name) /= 2;
      check_rejected(script, constants);
    }
  }
}

TEST_CASE("a polynomial of one degree less fails its proof", "[proofs]") {
  Constants constants = compiled_constants();
  constants.taylor.pop_back();
  check_rejected("exp_polynomial.sollya", constants);
}

}  // namespace squasher
