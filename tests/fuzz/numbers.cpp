#include "fuzz.hpp"
#include "squasher/scalars/exact.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace squasher;
  const std::string_view text = as_text(data, size);
  static_cast<void>(unless_refused([&] { return Interval::parse(text, Bits{53}); }));
  const auto number = unless_refused([&] { return Exact::parse(text); });
  require(number.has_value() == Exact::try_parse(text).has_value());
  if (!number) return 0;

  // Printing may move the exponent past the limit on its digits.
  const auto again = Exact::try_parse(number->to_string());
  require(again ? *again == *number : size > Exact::max_exponent_digits);
  const Interval narrow = number->to_interval(Bits{200});
  require(number->to_interval(Bits{53}).overlaps(narrow));
  if (size < Exact::max_exponent_digits) require(Interval::parse(to_string(narrow, 17), Bits{200}).contains(narrow));
  return 0;
}
