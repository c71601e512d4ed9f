#include "squasher/search/box.hpp"

#include "support/catch.hpp"

namespace squasher::testing {
namespace {

TEST_CASE("a box is read exactly, or refused") {
  CHECK(parse_box(" -1/3 : 0.1, 0x1p-4:1e3", 2) ==
        InputBox{{Rational(-1, 3), Rational(1, 10)}, {Rational(1, 16), 1000}});
  for (const char* text : {"", "1", "1:2,", "1:2:3", "2:1", "a:1", "0:inf", "nan:1", "0:1,0:1,0:1", "0:1e99999999"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(parse_box(text, 2), InputError);
  }
  CHECK_THROWS_AS(check_box({Range{0, std::nullopt}}, 1), InputError);
}

}  // namespace
}  // namespace squasher::testing
