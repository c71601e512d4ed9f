#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "squasher/scalars/interval.hpp"

namespace squasher {

/// A number exactly as a user gave it: typed text, a double or a fraction. It does no arithmetic, and is cheap to
/// read and to hold: a double, or a decimal of up to 19 digits, takes 24 bytes and no heap.
class Exact {
 public:
  /// Longer text is refused, and so is an exponent with more digits.
  static constexpr std::size_t max_text_length = 1'000'000;
  static constexpr std::size_t max_exponent_digits = 1000;

  Exact() = default;
  template <std::integral I>
  explicit Exact(I value) {
    if constexpr (sizeof(I) <= sizeof(std::int32_t)) {
      fields_.nearest = static_cast<double>(value);
    } else {
      *this = Exact(value < I{1} && value != I{0}, static_cast<std::uint64_t>(value));
    }
  }
  /// The double's binary value. NaN and the infinities are InputErrors.
  explicit Exact(double value);
  explicit Exact(const Rational& value);

  Exact(const Exact& other) noexcept : fields_(other.fields_) {
    if (fields_.form == Form::general) retain();
  }
  Exact(Exact&& other) noexcept : fields_(other.fields_) {
    if (fields_.form == Form::general) other.fields_ = {};
  }
  Exact& operator=(Exact other) noexcept {
    const Fields old = fields_;
    fields_ = other.fields_;
    other.fields_ = old;
    return *this;
  }
  ~Exact() {
    if (fields_.form == Form::general) release();
  }

  /// Reads "0.1", "-.5", "+1e300", "1/3" or "0x1p-4" as exactly that rational. Blanks around it are allowed.
  /// Anything else, NaN and infinity included, is an InputError that quotes the text.
  [[nodiscard]] static Exact parse(std::string_view text);
  /// Empty where `parse` throws.
  [[nodiscard]] static std::optional<Exact> try_parse(std::string_view text);
  /// The double nearest to the text, as a program that printed a double meant it. Overflow is an InputError.
  [[nodiscard]] static Exact parse_binary64(std::string_view text);

  /// The nearest double, ties to even; 0 or an infinity when out of range.
  [[nodiscard]] double to_double() const { return fields_.nearest; }
  /// Whether to_double() is the number itself.
  [[nodiscard]] bool is_double() const { return fields_.form == Form::binary; }
  [[nodiscard]] int sign() const;
  /// At most two units in the last place wide, and a point if the number fits the precision.
  [[nodiscard]] Interval to_interval(Bits bits) const;
  /// An InputError if numerator or denominator would pass `max_exact_bits`.
  [[nodiscard]] Rational to_rational() const;
  /// Text that `parse` reads back as the same number: a decimal, a fraction, or a hexadecimal float for a double
  /// whose decimal would need more than 19 digits.
  [[nodiscard]] std::string to_string() const;

  [[nodiscard]] Exact operator-() const;
  friend std::strong_ordering operator<=>(const Exact& a, const Exact& b) { return a.compare(b) <=> 0; }
  friend bool operator==(const Exact& a, const Exact& b) { return a.compare(b) == 0; }

 private:
  friend struct ExactParts;
  struct General;
  enum class Form : std::uint8_t { binary, decimal, general };

  /// `word` is in two's complement if `negative`.
  Exact(bool negative, std::uint64_t word);
  [[nodiscard]] int compare(const Exact& other) const;
  void retain() const noexcept;
  void release() const noexcept;

  struct Fields {
    double nearest;
    union {
      std::uint64_t significand;  // decimal: significand * 10^exponent, with the sign of `nearest`.
      const General* general;     // general: shared among copies.
    };
    std::int32_t exponent;
    Form form;
  } fields_{};
};

[[nodiscard]] inline std::string to_string(const Exact& a) { return a.to_string(); }
std::ostream& operator<<(std::ostream& stream, const Exact& a);

}  // namespace squasher

template <>
struct std::numeric_limits<squasher::Exact> : squasher::detail::UnboundedLimits<squasher::Exact, true> {};
