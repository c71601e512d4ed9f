#include "squasher/io/files.hpp"
#include "squasher/io/model_file.hpp"
#include "support/refusal.hpp"
#include "support/scratch_folder.hpp"

namespace {

using namespace squasher;

std::string network_text(const std::string& kind, const std::string& fields) {
  return R"({"format": "squasher-network", "version": 1, "kind": ")" + kind + "\",\n" + fields + "}";
}

NetworkFile parallel(const std::string& fields) { return parse_network(network_text("parallel", fields)); }
NetworkFile convolutional(const std::string& fields) { return parse_network(network_text("convolutional", fields)); }

/// Weights that all differ, in every form that a number can have.
Network<Exact> mixed_weights(const Shape& shape) {
  Network<Exact> network(shape);
  for (std::size_t i = 0; i < network.weights.size(); ++i) {
    const std::string n = std::to_string(i + 1);
    const Exact forms[] = {Exact(0.1 * static_cast<double>(i + 1)), Exact::parse("-" + n + "/7"),
                           Exact::parse(n + "e-5000"), Exact::parse("0." + n)};
    network.weights[i] = forms[i % 4];
  }
  return network;
}

}  // namespace

TEST_CASE("a network file means exactly its numbers, with its fields in any order") {
  const std::string text = R"({"outer": [-0, "1/3"], "note": {"a": [1, "]"]}, "kind": "parallel", "version": 1,
      "subnets": [[[[0.1, 1e400], ["0x1p-4", -2]], [[3, 4, 5]]]], "format": "squasher-network"})";
  const Network<Exact> network = parse_network(text).network;
  CHECK(network.shape == Shape::parallel(1, 2, 2, 1));
  CHECK(network.weights == exact_list({"1/10", "1e400", "1/16", "-2", "3", "4", "5", "0", "1/3"}));
  CHECK_REFUSED(parse_network(text, Numbers::binary64), "too large");
  for (std::size_t size = 0; size < text.size(); ++size) CHECK_REFUSED(parse_network(text.substr(0, size)), "line ");
}

TEST_CASE("a filter is indexed by row, column, incoming channel and channel") {
  const NetworkFile file = convolutional(R"("windows": [2, 1, 1], "ridge": "1/8", "outer": [14], "subnets": [[
      {"filter": [[[[2, 7]], [[3, 8]]], [[[4, 9]], [[5, 10]]]], "bias": [1, 6]},
      {"bias": [11], "filter": [[[[12], [13]]]]}]])");
  for (int i = 0; i < 14; ++i) CHECK(file.network.weights.at(i) == Exact(i + 1));
  CHECK(file.network.ridge == Exact(0.125));
}

TEST_CASE("a written network reads back exactly") {
  const ScratchFolder folder;
  NetworkFile scaled{mixed_weights(Shape::parallel(2, {3, 2, 1}, 3)), {}, {{"step", "0x1p-3"}, {"a \"b\"", "\n"}}};
  scaled.scaling = {{{Exact(0.1), Exact(3)}, {Exact(-2), Exact::parse("1/3")}}, {{Exact(5), Exact(0.7)}}};
  scaled.columns = {{"a", "b \u00e9"}, {"y"}};
  NetworkFile filters{mixed_weights(Shape::convolutional({2, 3, 1}, {2, 3, 1, 2}, 2))};
  filters.network.ridge = Exact::parse("0.1");
  for (const NetworkFile& file : {scaled, filters}) {
    write_network(folder.path("n.json"), file);
    const NetworkFile again = read_network(folder.path("n.json"));
    CHECK(again.network.shape == file.network.shape);
    CHECK(again.network.weights == file.network.weights);
    CHECK(again.network.ridge == file.network.ridge);
    CHECK(again.columns == file.columns);
    CHECK(again.training == file.training);
    const auto same = [](const AffineScale& a, const AffineScale& b) {
      return a.offset == b.offset && a.scale == b.scale;
    };
    const Scaling scaling = read_model(folder.path("n.json")).scaling;
    CHECK(std::ranges::equal(scaling.inputs, file.scaling.inputs, same));
    CHECK(std::ranges::equal(scaling.label, file.scaling.label, same));
  }
}

TEST_CASE("a network of the wrong shape is refused with the place") {
  CHECK_REFUSED(parallel(R"("subnets": [[[[1, 2]]]], "outer": [1])"), "needs 2: the output bias");
  CHECK_REFUSED(parallel(R"("subnets": [[[[1, 2]]], [[[1]]]], "outer": [1, 2, 3])"), "in subnets[1][0], a list has");
  CHECK_REFUSED(parallel(R"("subnets": [[[[1, 2]]], [[[1, 2]], [[1, 2]]]])"), "subnets[1] has more layers");
  CHECK_REFUSED(parallel(R"("subnets": [[[[1, 2], [3, 4]]]], "outer": [1, 2])"), "last layer has 2 neurons");
  CHECK_REFUSED(parallel(R"("subnets": [[[[1, 2]], [[1, 2, 3]]]], "outer": [1, 2])"), "have 3 numbers, but need 2");
  CHECK_REFUSED(parallel(R"("subnets": [[[[1, NaN]]]], "outer": [1, 2])"), "line 2, column 19");
  CHECK_REFUSED(parallel(R"("subnets": [], "outer": [1])"), "at least one");
  CHECK_REFUSED(parallel(R"("subnets": [[[[1, 2]]]])"), "\"outer\" is missing");
  CHECK_REFUSED(parallel(R"("scaling": {"label": {"scale": 0}})"), "must be positive");
  CHECK_REFUSED(parallel(R"("subnets": [[[[1, 2]]]], "outer": [1, 2], "scaling": {"inputs": [{}, {}]})"), "1 input");
  CHECK_REFUSED(parse_network(R"({"format": "squasher-network", "version": 2})"), "version 1");
  const std::string layer = R"("subnets": [[{"filter": [[[[1]]]], "bias": [1]}]], "outer": [1], )";
  CHECK_REFUSED(convolutional(layer + R"("windows": [2, 1], "ridge": 0)"), "is 1x1x1x1, but its window");
  CHECK_REFUSED(convolutional(layer + R"("windows": [1], "ridge": 0)"), "needs 2");
  CHECK_REFUSED(convolutional(layer + R"("windows": [1, 1.5], "ridge": 0)"), "whole number");
  CHECK_REFUSED(convolutional(layer + R"("windows": [1, 1])"), "\"ridge\" is missing");
}
