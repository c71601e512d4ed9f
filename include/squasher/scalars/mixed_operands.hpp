#pragma once

/// Overloads `name` for a `Type` and a plain number on either side. detail::beside(other, number) makes it a `Type`.
#define SQUASHER_MIXED(Type, Operand, name)            \
  template <Operand N>                                 \
  [[nodiscard]] auto name(const Type& a, const N& b) { \
    return name(a, detail::beside(a, b));              \
  }                                                    \
  template <Operand N>                                 \
  [[nodiscard]] auto name(const N& a, const Type& b) { \
    return name(detail::beside(b, a), b);              \
  }

#define SQUASHER_MIXED_ARITHMETIC(Type, Operand) \
  SQUASHER_MIXED(Type, Operand, operator+)       \
  SQUASHER_MIXED(Type, Operand, operator-)       \
  SQUASHER_MIXED(Type, Operand, operator*)       \
  SQUASHER_MIXED(Type, Operand, operator/)       \
  SQUASHER_MIXED(Type, Operand, min)             \
  SQUASHER_MIXED(Type, Operand, max)
