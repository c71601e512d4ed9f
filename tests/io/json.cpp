#include "squasher/io/case_file.hpp"
#include "squasher/io/json_writer.hpp"
#include "support/refusal.hpp"

using namespace squasher;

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
