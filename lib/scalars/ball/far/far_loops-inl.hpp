// The array operations of FarBall and SteepBall. proofs/rounding/far_ball.md proves the sigmoid.
#if defined(SQUASHER_FAR_LOOPS) == defined(HWY_TARGET_TOGGLE)
#ifdef SQUASHER_FAR_LOOPS
#undef SQUASHER_FAR_LOOPS
#else
#define SQUASHER_FAR_LOOPS
#endif

#include "scalars/ball/far/far_ball.hpp"
#include "scalars/ball/floating/loops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace squasher::HWY_NAMESPACE::limbs {
namespace {

/// In a tail, sigma(-|z|) and the slope are 2^-offset times those at z' = |z| - offset ln 2, which lies between
/// c ln 2 and (c + 1) ln 2. So a far argument is pulled in to z', and the results are pushed out again.
///
/// `Rules` are those of the argument, and `FractionSize` limbs of |z| / ln 2 are kept after the point.
template <class Rules, int FractionSize>
struct PulledIn {
  static constexpr int size = Rules::size;
  static constexpr int whole_size = size - 1;

  Mask is_far;
  /// 0, or `marked_exponent`.
  Int mark;
  Int sign;
  /// 0 unless `is_far`.
  Int offset[whole_size];
  /// z' / ln 2: c, and then the fraction.
  Int quotient[1 + FractionSize];
  /// Of z', times `Rules::unit`.
  Float radius;

  /// `exponent` is that of z. From `far_exponent` on, z is pulled in.
  SQUASHER_RULE void read(const std::byte* z, Int exponent, int far_exponent, std::int64_t c) {
    constexpr int max_far_exponent = whole_size * limb_bits - 1;
    is_far = exponent > far_exponent - 1;
    mark = choose(exponent > max_far_exponent, Int(marked_exponent), Int(0));
    sign = Rules::load_sign(z);
    exponent = larger(smaller(exponent, Int(max_far_exponent)), Int(0));

    // A radius that would pass 1 stays between 1 and 2, which is too wide for the sigmoid all the same.
    const Float spread = (Rules::load_radius(z) + Rules::last_limb) * (1 + far::inflation);
    radius = spread * power_of_two(smaller(exponent, Rules::unit_exponent + 1 - exponent_of(spread)));

    constexpr int kept = whole_size + FractionSize;
    Int midpoint[size], factor[size + 1], y[std::max(kept, size + 1)];
    Rules::load_limbs(z, midpoint);
    const std::int64_t* half_log2_e = exp_tables<size>().half_log2_e.data();
    SQUASHER_UNROLL
    for (int i = 0; i <= size; ++i) factor[i] = half_log2_e[i];
    multiply<typename Rules::Diagonal, size, size + 1, size + 1>(midpoint, factor, y);
    carry<size + 1>(y);
    for (int i = size + 1; i < kept; ++i) y[i] = 0;
    shift_right<kept>(y, max_far_exponent - exponent);

    y[whole_size - 1] -= c;
    SQUASHER_UNROLL
    for (int i = 0; i < whole_size; ++i) offset[i] = choose(is_far, y[i], Int(0));
    quotient[0] = c;
    copy<FractionSize>(y + whole_size, quotient + 1);
  }

  /// Copies a result at z' to `out`, times 2^-offset where `is_tail` is -1.
  template <class ResultRules>
  SQUASHER_RULE void push_out(const std::byte* result, Int is_tail, std::byte* out) const {
    store_word(out, 0, exponent_word(result));
    store_word(out, 1, load_float(result, 1) * (1 + far::inflation));
    SQUASHER_UNROLL
    for (int i = 2; i < ResultRules::words; ++i) store_word(out, i, load_int(result, i));
    Exponent<whole_size, ResultRules::words> exponent;
    SQUASHER_UNROLL
    for (int i = 0; i < whole_size; ++i) exponent.limbs[i] = -(offset[i] & is_tail);
    exponent.settle(0, out);
  }
};

/// `Store<T>` is what an array of T holds: T itself or a pack.
template <int Precision, class Diagonal, template <class> class Store>
class FarLoops : public FloatingLoops<RulesFor<Precision, Diagonal>, Store<FarBall<Precision>>,
                                      FarBall<Precision>::exponent_limbs> {
  using Rules = RulesFor<Precision, Diagonal>;
  using Stored = Store<FarBall<Precision>>;
  using Base = Store<FloatingBall<Precision>>;
  using Pulled = PulledIn<Rules, Rules::size>;
  static constexpr std::size_t block = 4;

 public:
  static void sigmoid_each(Stored* values, Stored* slopes, std::size_t count) {
    Base near_values[block], near_slopes[block];
    Pulled pulled[block * parts_per_number];
    for (std::size_t first = 0; first < count; first += block) {
      const std::size_t size = std::min(block, count - first);
      {
        [[maybe_unused]] const EnvironmentOf<Rules> environment;
        pull_in(values + first, size, pulled, near_values);
      }
      ArrayOps<Base>::activate(Activation::sigmoid, near_values, slopes != nullptr ? near_slopes : nullptr, size);
      for (std::size_t i = 0; i < size * parts_per_number; ++i) {
        pulled[i].template push_out<Rules>(part_of(near_values, i), pulled[i].sign, part_of(values + first, i));
        if (slopes != nullptr)
          pulled[i].template push_out<Rules>(part_of(near_slopes, i), -1, part_of(slopes + first, i));
      }
    }
  }

 private:
  [[gnu::noinline]] static void pull_in(Stored* values, std::size_t count, Pulled* pulled, Base* arguments) {
    constexpr int size = Rules::size;
    Int ln2[size + 1];
    for (int i = 0; i <= size; ++i) ln2[i] = exp_tables<size>().ln2[i];
    for (std::size_t part = 0; part < count * parts_per_number; ++part) {
      const std::byte* z = part_of(values, part);
      std::byte* out = part_of(arguments, part);
      Pulled& state = pulled[part];
      const Int exponent = Exponent<size - 1, Rules::words>::clamped(z);
      state.read(z, exponent, far::long_exponent, far::long_pull);
      Int near[size + 1];
      multiply<Diagonal, size + 1, size + 1, size + 1>(state.quotient, ln2, near);
      carry<size + 1>(near);
      Rules::normalize(near, state.radius * 0x1p-52, state.mark + limb_bits, state.sign, out);
      store_word(out, 0, choose(state.is_far, exponent_word(out), exponent - zero_exponent));
      SQUASHER_UNROLL
      for (int i = 1; i < Rules::words; ++i) store_word(out, i, choose(state.is_far, load_int(out, i), load_int(z, i)));
    }
  }
};

/// The sums and products are those of the coarse halves, and mark the fine ones; `fine_multiply_add` is the reverse.
template <class Diagonal, template <class> class Store>
class SteepLoops {
  using Stored = Store<SteepBall>;
  using FineRules = LongRules<Diagonal, RulesFor<128>::size, true>;
  static constexpr int fine_word = sizeof(FarBall<53>) / 8;
  using Pulled = PulledIn<FineRules, 1>;
  static constexpr std::size_t block = 16;

 public:
  using Coarse = FloatingLoops<wide::WideRules, Stored, 2>;
  using Fine = FloatingLoops<FineRules, Stored, 1, fine_word>;

  static void multiply_add(const MatrixProduct<Stored>& product) {
    Coarse::multiply_add(product);
    mark(product.out, product.rows, product.columns, fine_word);
  }
  static void fine_multiply_add(const MatrixProduct<Stored>& product) {
    Fine::multiply_add(product);
    mark(product.out, product.rows, product.columns, 0);
  }
  static void add_rows(const RowSums<Stored>& sums) {
    Coarse::add_rows(sums);
    mark({sums.totals, sums.total_step, 0}, sums.rows, 1, fine_word);
  }
  static void multiply_each(Stored* values, const Stored* factors, std::size_t count) {
    Coarse::multiply_each(values, factors, count);
    mark({values, 1, 0}, count, 1, fine_word);
  }

  /// Reads the fine halves. The values get both halves, and the slopes the coarse one.
  static void sigmoid_each(Stored* values, Stored* slopes, std::size_t count) {
    using Near = Store<FloatingBall<53>>;
    Near near_values[block], near_slopes[block];
    Pulled pulled[block * parts_per_number];
    for (std::size_t first = 0; first < count; first += block) {
      const std::size_t size = std::min(block, count - first);
      {
        [[maybe_unused]] const EnvironmentOf<FineRules> environment;
        pull_in(values + first, size, pulled, near_values);
      }
      ArrayOps<Near>::activate(Activation::sigmoid, near_values, slopes != nullptr ? near_slopes : nullptr, size);
      for (std::size_t i = 0; i < size * parts_per_number; ++i) {
        pulled[i].template push_out<wide::WideRules>(part_of(near_values, i), pulled[i].sign,
                                                     part_of(values + first, i));
        if (slopes == nullptr) continue;
        pulled[i].template push_out<wide::WideRules>(part_of(near_slopes, i), -1, part_of(slopes + first, i));
      }
      for (std::size_t i = 0; i < size; ++i) fine_sigmoid(values + first + i, pulled + i * parts_per_number);
    }
    if (slopes != nullptr) mark({slopes, 1, 0}, count, 1, fine_word);
  }

 private:
  SQUASHER_RULE static std::byte* fine_part(Stored* numbers, std::size_t part) {
    return part_of(numbers, part) + fine_word * word_stride;
  }

  static void mark(Strided<Stored> numbers, std::size_t rows, std::size_t columns, int word) {
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t k = 0; k < columns; ++k) {
        for (std::size_t part = 0; part < parts_per_number; ++part) {
          store_word(part_of(&numbers(i, k), part), word, Int(marked_exponent - zero_exponent));
        }
      }
    }
  }

  template <class Near>
  [[gnu::noinline]] static void pull_in(Stored* values, std::size_t count, Pulled* pulled, Near* arguments) {
    for (std::size_t part = 0; part < count * parts_per_number; ++part) {
      const std::byte* z = fine_part(values, part);
      Pulled& state = pulled[part];
      state.read(z, load_exponent(z), far::steep_exponent, far::steep_pull);
      const Float far_size = (to_fraction(state.quotient[1], 0) + double{far::steep_pull}) * exp_constants::log_2_high;
      const Float size = choose(state.is_far, far_size, to_fraction(FineRules::load_limb(z, 0), 0));
      const Float radius = choose(state.is_far, state.radius, FineRules::load_radius(z)) * (1 / FineRules::unit);
      wide::WideRules::normalize(from_bits(bits_of(size) ^ (state.sign << 63)),
                                 radius + choose(state.is_far, Float(far::steep_error), Float(0x1p-52)),
                                 choose(state.is_far, state.mark, load_exponent(z)), part_of(arguments, part));
    }
  }

  /// A far lane's value is 1 +- one unit, or 0 +- 2^-steep_tail. Other lanes are rare, and take LongBall's own rule.
  SQUASHER_RULE static void fine_sigmoid(Stored* number, const Pulled* pulled) {
    bool has_near = false;
    for (std::size_t part = 0; part < parts_per_number; ++part) has_near |= any(!pulled[part].is_far);
    if (has_near) Fine::sigmoid_each(number, nullptr, 1);
    for (std::size_t part = 0; part < parts_per_number; ++part) {
      std::byte* out = fine_part(number, part);
      const Mask negative = pulled[part].sign < 0;
      const Int exponent = choose(load_exponent(part_of(number, part)) > max_exponent, Int(marked_exponent),
                                  choose(negative, Int(-far::steep_tail), Int(1)));
      const Int words[FineRules::words] = {
          exponent - zero_exponent,
          bits_of(choose(negative, Float(FineRules::unit), Float(FineRules::last_limb))),
          0,
          choose(negative, Int(0), Int(std::int64_t{1} << (limb_bits - 1))),
          0,
          0};
      SQUASHER_UNROLL
      for (int i = 0; i < FineRules::words; ++i)
        store_word(out, i, choose(pulled[part].is_far, words[i], load_int(out, i)));
    }
  }
};

}  // namespace
}  // namespace squasher::HWY_NAMESPACE::limbs
HWY_AFTER_NAMESPACE();
#endif
