// Each search and reader, on a job that is large enough for a second worker to take part.

#include "regions/graphs.hpp"
#include "squasher/embedded/check.hpp"
#include "squasher/embedded/range.hpp"
#include "squasher/evaluate/enclose.hpp"
#include "squasher/io/model_file.hpp"
#include "squasher/io/samples.hpp"
#include "squasher/learning/generators.hpp"
#include "squasher/prover/prove.hpp"
#include "squasher/theory/fast_forward.hpp"
#include "support/catch.hpp"

namespace squasher::testing {
namespace {

template <std::invocable<unsigned> Job>
void check_same_on_two_threads(const Job& job) {
  CHECK(job(2) == job(1));
}

TEST_CASE("two workers split inputs and neurons as one does", "[threads]") {
  const std::size_t inputs = GENERATE(5, 20);
  const Model model = {dense_graph({inputs, 24, 12, 1}, "relu")};
  const InputBox box = parse_box("-1:1", inputs);
  const OutputRange range = output_ranges(model, box, {.effort = 0.02, .threads = 2})[0];
  const Interval limit = range.greatest.value + (range.greatest.value - range.least.value) / 10;
  const Property property = holds_on("y1 <= " + to_decimal(limit, 6).hi, box, 1);
  check_same_on_two_threads([&](unsigned threads) {
    const CheckResult result = check(model, property, {.seconds = 600, .threads = threads});
    CHECK(result.parts > 4);
    return std::pair(result.verdict, result.parts);
  });
}

TEST_CASE("two workers prove as one does", "[threads]") {
  const Statement statement = parse_statement("for x, y, z in [0, 3]: sin(x*y) + cos(y*z) + sin(x + z) >= -2.99");
  check_same_on_two_threads([&](unsigned threads) {
    const Answer answer = prove(statement, {.effort = 0.1, .threads = threads});
    CHECK(answer.parts > 4);
    return std::pair(answer.verdict, answer.parts);
  });
}

TEST_CASE("two workers read a table and evaluate a graph as one does", "[threads]") {
  const Model model = read_model("tests/data/onnx/har_cnn.onnx");
  RandomStream random(1);
  Samples<Exact> drawn;
  for (std::size_t i = 0; i < 300 * model.inputs(); ++i) drawn.inputs.emplace_back(Rational(random.integer(-8, 8), 4));
  const std::string table = to_csv(drawn, model.inputs());
  check_same_on_two_threads([&](unsigned threads) {
    const Samples<Exact> samples = parse_csv(table, {.threads = threads}, {.inputs = model.inputs()}).samples;
    CHECK(samples.inputs == drawn.inputs);
    return to_string(enclose(model, samples, {.threads = threads}).outputs.back());
  });
}

TEST_CASE("two workers fast-forward as one does", "[threads]") {
  RandomStream random(1);
  const Samples<Exact> samples = draw_theorem2_samples(400, 1, random);
  check_same_on_two_threads([&](unsigned threads) {
    const FastForwardOptions options = {.start = FastForwardStart::paper, .points = {Exact(0)}, .threads = threads};
    return to_string(fast_forward(samples, options).predictions.at(0));
  });
}

}  // namespace
}  // namespace squasher::testing
