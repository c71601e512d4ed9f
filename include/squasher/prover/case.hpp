#pragma once

#include <cstddef>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "squasher/scalars/exact.hpp"

namespace squasher {

/// What an `Exact` can be made from. A double stands for its binary value.
template <class N>
concept ExactValue = ExactOperand<N> || std::same_as<N, double> || std::same_as<N, Exact>;

/// One input of a claim: exact numbers, and lists of them, by name. Nothing else reaches a check, so a case that is
/// saved and read again gives the same verdict.
///
///     Case{{"n", 5}, {"delta", Rational(1, 4)}, {"x", std::vector{0.5, -1.0}}}
class Case {
 public:
  struct Entry {
    std::string name;
    std::vector<Exact> values;
    bool is_list = false;

    template <ExactValue N>
    Entry(std::string_view label, const N& number) : name(label), values{Exact(number)} {}
    template <ExactValue N>
    Entry(std::string_view label, const std::vector<N>& numbers) : name(label), is_list(true) {
      values.reserve(numbers.size());
      for (const N& number : numbers) values.emplace_back(number);
    }
    friend bool operator==(const Entry&, const Entry&) = default;
  };

  Case() = default;
  Case(std::initializer_list<Entry> entries);

  /// Adds a number or a std::vector of numbers, or replaces the one of that name.
  template <class Value>
  Case& set(std::string_view name, const Value& value) {
    return set(Entry(name, value));
  }
  Case& set(Entry entry);

  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  // These throw an InputError that names the value if it is missing or is not what is asked for.
  [[nodiscard]] const Entry& entry(std::string_view name) const;
  [[nodiscard]] const Exact& number(std::string_view name) const;
  [[nodiscard]] Rational rational(std::string_view name) const { return number(name).to_rational(); }
  [[nodiscard]] Integer integer(std::string_view name) const;
  /// A whole number from `least` to `most`. The upper end keeps a user's case from asking for unbounded work.
  [[nodiscard]] std::size_t count(std::string_view name, std::size_t least, std::size_t most) const;
  [[nodiscard]] const std::vector<Exact>& list(std::string_view name) const { return entry(name).values; }
  [[nodiscard]] const std::vector<Exact>& list(std::string_view name, std::size_t size) const;

  /// A copy that adds to `names` each name whose value is asked for. It is for one thread, while `names` lives.
  [[nodiscard]] Case watched(std::set<std::string>& names) const;

  friend bool operator==(const Case& a, const Case& b) { return a.entries_ == b.entries_; }

 private:
  std::vector<Entry> entries_;
  std::set<std::string>* read_ = nullptr;
};

/// For people: "n = 5, x = (0.5, ~0.707107)". Long numbers are rounded, and lists cut off after `longest` numbers.
[[nodiscard]] std::string to_string(const Case& values, std::size_t longest = 12);

}  // namespace squasher
