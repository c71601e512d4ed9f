// Every part of the library that starts threads or fills a table on first use, called from several threads at once.

#include <future>

#include "squasher/embedded/c_code.hpp"
#include "squasher/embedded/range.hpp"
#include "squasher/evaluate/enclose.hpp"
#include "squasher/learning/train.hpp"
#include "squasher/networks/convert.hpp"
#include "squasher/proofs/claims.hpp"
#include "squasher/prover/runner.hpp"
#include "support/catch.hpp"
#include "support/workload.hpp"

namespace squasher {
namespace {

/// The results as text. All callers read the same model, whose fractions are shared and counted.
std::vector<std::string> results_of(const Model& model, const Workload& load, unsigned threads) {
  std::vector<std::string> texts;
  for (const int digits : {6, 40, 400}) {
    const Samples<double> few{{0.5, -1e9}, {1}};
    const Enclosures found =
        enclose(model, digits > 40 ? few : load.samples, {Accuracy::digits(digits), true, threads});
    for (const Interval& entry : found.gradient) texts.push_back(to_string(entry));
  }
  const InputBox box(2, {-1, 1});
  texts.push_back(to_string(output_ranges(model, box, {.effort = 0.01, .threads = threads})[0].enclosure));
  texts.push_back(print_c(quantize(model, box, {.effort = 0.01, .threads = threads}), "net").header);

  Network<double> network = load.network;
  texts.push_back(Exact(train(network, load.samples, {.steps = 3, .threads = threads}).risk).to_string());

  for (const Claim& claim : find_claims(std::vector<std::string>{"regression.corollary1", "cnn.lemma3"})) {
    texts.push_back(to_string(verify(claim, {.threads = threads}).witness.value().given));
  }
  return texts;
}

TEST_CASE("several callers at once get what one alone gets", "[threads]") {
  const Workload load = random_workload(Shape::parallel(2, 4, 3, 16), 4000, 2);
  Network<Exact> network = convert<Exact>(load.network);
  for (Exact& weight : network.weights) weight = Exact(weight.to_rational() / 3);
  const Model model{network};

  std::vector<std::future<std::vector<std::string>>> callers(4);
  for (auto& caller : callers) caller = std::async(std::launch::async, [&] { return results_of(model, load, 0); });
  const std::vector<std::string> alone = results_of(model, load, 1);
  for (auto& caller : callers) CHECK(caller.get() == alone);
}

}  // namespace
}  // namespace squasher
