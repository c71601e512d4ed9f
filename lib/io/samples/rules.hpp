#pragma once

// What the options and needs mean for samples, whichever kind of file they come from.

#include <array>
#include <optional>

#include "squasher/io/samples.hpp"

namespace squasher {

/// Keeps two classes, and checks the labels of images.
class LabelRule {
 public:
  LabelRule(const DataOptions& options, const DataNeeds& needs);

  [[nodiscard]] bool selects_classes() const { return !names_.empty(); }
  /// 0 or 1, or nothing for a sample of another class. `value` is the label's number, if it is one.
  [[nodiscard]] std::optional<Exact> class_of(std::string_view text, const std::optional<Exact>& value);
  /// Throws unless the label suits the network.
  void check(const Exact& label) const;
  /// Notes the classes that came in another part of the file.
  void merge(const LabelRule& other) { seen_ = {seen_[0] || other.seen_[0], seen_[1] || other.seen_[1]}; }
  /// Notes the classes in a `reading` whose counts are final. Throws if one never came in the whole file.
  void finish(bool has_labels, Reading& reading) const;

 private:
  std::vector<std::string> names_;
  std::array<std::optional<Exact>, 2> values_;
  std::array<bool, 2> seen_{};
  bool binary_;
  bool remembered_;
};

/// An InputError unless `pool` divides both sides.
[[nodiscard]] ImageSize pooled_size(ImageSize image, std::size_t pool);

/// Calls `take` with the sum of `pixel(i)` over each pool x pool block, row by row.
template <class Sum, std::invocable<std::size_t> Pixel, std::invocable<const Sum&> Take>
void for_each_block_sum(ImageSize image, std::size_t pool, const Pixel& pixel, const Take& take) {
  for (std::size_t top = 0; top < image.rows; top += pool) {
    for (std::size_t left = 0; left < image.columns; left += pool) {
      Sum sum(0);
      for (std::size_t row = top; row < top + pool; ++row) {
        for (std::size_t column = left; column < left + pool; ++column) sum += pixel(row * image.columns + column);
      }
      take(sum);
    }
  }
}

/// Throws if --image states another size than the file.
void check_stated_size(ImageSize size, ImageSize stated);
/// Throws unless images of this size, after pooling, are what the network takes.
void check_image_fits(ImageSize pooled, const DataNeeds& needs);
void check_number_count(std::size_t count);
[[nodiscard]] bool demands_labels(const DataOptions& options, const DataNeeds& needs);
void check_has_labels(bool has_labels, const DataOptions& options, const DataNeeds& needs, std::string_view remedy);

[[nodiscard]] bool looks_like_idx(std::string_view bytes);
[[nodiscard]] bool looks_like_npy(std::string_view bytes);

}  // namespace squasher
