// Whole files, JSON and network files.

#include "squasher/io/files.hpp"

#include "io/refusal.hpp"
#include "squasher/io/case_file.hpp"
#include "squasher/io/model_file.hpp"
#include "squasher/io/samples.hpp"
#include "support/scratch_folder.hpp"

namespace {

using namespace squasher;
namespace fs = std::filesystem;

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

TEST_CASE("several files are written together or not at all") {
  const ScratchFolder folder;
  const std::string old = folder.write("a", "old");
  fs::create_directory(folder.path("taken"));
  CHECK_REFUSED(write_files({{old, "new"}, {folder.path("taken"), "new"}}), "is a folder");
  CHECK_REFUSED(write_files({{old, "new"}, {folder.path("a/b"), "new"}}), "cannot write");
  CHECK_REFUSED(write_files({{old, "new"}, {folder.path(std::string(300, 'n')), "new"}}), "cannot write");
  CHECK(folder.read("a") == "old");
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 2);

  fs::create_symlink(old, folder.path("link"));
  fs::permissions(old, fs::perms::owner_read | fs::perms::owner_write);
  write_files({{folder.path("link"), "new"}, {folder.path("made/b"), "other"}});
  CHECK(read_file(old) == "new");
  CHECK(fs::is_symlink(folder.path("link")));
  CHECK(fs::status(old).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(read_file(folder.path("made/b")) == "other");
}

TEST_CASE("a file that cannot be read is named with the reason") {
  const ScratchFolder folder;
  CHECK_REFUSED(read_file(folder.path("absent")), "absent: No such file");
  CHECK_REFUSED(read_file(folder.path()), "Is a directory");
  fs::resize_file(folder.write("sparse", ""), max_file_bytes + 1);
  CHECK_REFUSED(read_file(folder.path("sparse")), "2 GiB");
}

TEST_CASE("an endless file of the wrong kind is refused at its start") {
  CHECK_REFUSED(read_model("/dev/zero"), "neither a network file");
  CHECK_REFUSED(read_samples("/dev/zero"), "neither CSV text");
  CHECK_REFUSED(read_case("/dev/zero"), "16 MiB");
}

TEST_CASE("JSON is written indented, with outward ends and text that stays text") {
  JsonWriter json;
  json.begin_object().field("a\"", "\\\n\x01\u00e9\xFF").field("n", std::vector{1, 2}).field("t", true);
  json.key("third").value(Interval(Rational(1, 3), Bits{53}), 3).field("none", std::vector<Interval>{}).end_object();
  CHECK(json.take() ==
        "{\n  \"a\\\"\": \"\\\\\\n\\u0001\u00e9\\ufffd\",\n  \"n\": [1, 2],\n  \"t\": true,\n"
        "  \"third\": {\"lo\": \"0.333\", \"hi\": \"0.334\"},\n  \"none\": []\n}\n");
}

TEST_CASE("JSON is read with exact numbers and all escapes") {
  const auto with = [](const std::string& fields) {
    return parse_case(R"({"format": "squasher-case", "version": 1, )" + fields + "}");
  };
  const CaseFile file =
      with(R"("values": {"x": [0.1, [1e400], "1/3"]}, "claim": "a\n\/\u00e9\ud83d\ude00", "z": null)");
  CHECK(file.values.list("x") == std::vector{Exact(Rational(1, 10)), Exact::parse("1e400"), Exact(Rational(1, 3))});
  CHECK(file.claim == "a\n/\u00e9\U0001F600");
  CHECK_REFUSED(with(R"("claim": "a")"), "\"values\" is missing");
  CHECK_REFUSED(with("\"a\": [1,\n 2,]"), "line 2, column 4");
  CHECK_REFUSED(with(R"("values": {"a": 1, "a": 2})"), "given twice");
  CHECK_REFUSED(with(R"("values": {}} {)"), "the end of the file");
  CHECK_REFUSED(parse_case("// a note\n{}"), "expected an object");
  const std::string deep = R"("values": {}, "a": )" + std::string(99, '[');
  CHECK(with(deep + std::string(99, ']')).values.entries().empty());
  CHECK_REFUSED(with(deep + "["), "more than 100 deep");
}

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
