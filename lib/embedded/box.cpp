#include "squasher/embedded/box.hpp"

#include "scalars/text/decimal_text.hpp"

namespace squasher {

std::string exact_decimal(const Rational& number) {
  // A denominator 2^a 5^b adds fewer digits than it has bits.
  const std::int64_t places = number.denominator().bit_length();
  const Rational scaled = abs(number) * pow(Integer(10), places);
  if (!scaled.is_integer()) return number.to_string();
  if (number.sign() == 0) return "0";
  const std::string digits = scaled.numerator().to_string();
  constexpr int plain_below = 18;
  std::string text;
  detail::append_decimal(text, number.sign() < 0, detail::without_trailing_zeros(digits),
                         std::int64_t{std::ssize(digits) - places - 1}, plain_below);
  return text;
}

}  // namespace squasher
