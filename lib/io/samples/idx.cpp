// IDX: two zero bytes, the element type, the number of axes, a big-endian 32-bit size per axis, then the elements.

#include <fmt/format.h>

#include <algorithm>

#include "io/large_pages.hpp"
#include "io/samples/rules.hpp"
#include "io/text.hpp"

namespace squasher {
namespace {

constexpr char unsigned_byte_type = 0x08;
constexpr char last_type = 0x0E;

struct IdxArray {
  std::vector<std::size_t> sizes;
  std::string_view elements;

  [[nodiscard]] std::size_t operator[](std::size_t index) const { return static_cast<unsigned char>(elements[index]); }
};

IdxArray parse_array(std::string_view bytes) {
  if (!looks_like_idx(bytes)) throw InputError("this is no IDX file");
  if (bytes[2] != unsigned_byte_type)
    throw InputError("only IDX files of unsigned bytes are read; save other data as CSV");
  const std::size_t header = 4 + 4 * std::size_t{static_cast<unsigned char>(bytes[3])};
  if (bytes.size() < header) throw InputError("the IDX file is cut off in its header");
  IdxArray array{{}, bytes.substr(header)};
  std::size_t count = 1;
  for (std::size_t at = 4; at < header; at += 4) {
    std::size_t size = 0;
    for (const char byte : bytes.substr(at, 4)) size = size << 8 | static_cast<unsigned char>(byte);
    array.sizes.push_back(size);
    if (__builtin_mul_overflow(count, size, &count)) count = std::numeric_limits<std::size_t>::max();
  }
  if (count != array.elements.size()) {
    throw InputError(fmt::format("the IDX header promises {} bytes, but {} follow; the file is {}",
                                 fmt::join(array.sizes, " x "), array.elements.size(),
                                 count > array.elements.size() ? "cut off" : "damaged"));
  }
  return array;
}

ImageSize image_size(const IdxArray& images, ImageSize stated) {
  const std::vector<std::size_t>& sizes = images.sizes;
  if (sizes.size() < 2) throw InputError("this IDX file holds labels; give the images, and the labels with --labels");
  if (sizes.size() > 4 || (sizes.size() == 4 && sizes[3] != 1)) throw InputError("only grey images are supported");
  if (sizes.size() == 2 && stated.pixels() == sizes[1]) return stated;
  const ImageSize size = sizes.size() == 2 ? ImageSize{1, sizes[1]} : ImageSize{sizes[1], sizes[2]};
  check_stated_size(size, stated);
  return size;
}

/// The images that are kept. Their labels and their number go to `file`.
std::vector<std::size_t> select(std::size_t count, std::string_view label_bytes, const DataOptions& options,
                                const DataNeeds& needs, DataFile& file) {
  std::vector<Exact>& kept_labels = file.samples.labels;
  check_has_labels(!label_bytes.empty(), options, needs, "name their IDX file with --labels");
  const IdxArray labels = label_bytes.empty() ? IdxArray{} : naming("labels", [&] { return parse_array(label_bytes); });
  const std::size_t each = needs.class_labels && labels.sizes.size() == 1 ? 1 : needs.outputs;
  if (!label_bytes.empty() && (labels.elements.size() != count * each || labels.sizes[0] != count)) {
    throw InputError(fmt::format("{} need {} each, but the label file holds {}", counted(count, "image"),
                                 counted(needs.outputs, "label"), fmt::join(labels.sizes, " x ")));
  }
  LabelRule rule(options, needs);
  std::vector<std::size_t> kept;
  for (std::size_t index = 0; index < count && kept.size() < options.limit; ++index) {
    check_number_count(kept.size() + kept_labels.size());
    if (rule.selects_classes() && !label_bytes.empty()) {
      std::optional<Exact> label = rule.class_of({}, Exact(static_cast<int>(labels[index])));
      if (!label) continue;
      kept_labels.push_back(std::move(*label));
    } else if (!label_bytes.empty()) {
      for (std::size_t i = 0; i < each; ++i) kept_labels.emplace_back(labels[index * each + i]);
      naming(fmt::format("image {}", index + 1), [&] { rule.check(kept_labels.back()); });
    }
    kept.push_back(index);
  }
  file.reading.samples = kept.size();
  file.reading.reached_limit = !kept.empty() && kept.size() == options.limit;
  file.reading.other_classes = (file.reading.reached_limit ? kept.back() + 1 : count) - kept.size();
  rule.finish(!label_bytes.empty(), file.reading);
  if (kept.empty()) throw InputError("there are no samples");
  return kept;
}

}  // namespace

bool looks_like_idx(std::string_view bytes) {
  return bytes.size() >= 4 && bytes[0] == 0 && bytes[1] == 0 && bytes[2] >= unsigned_byte_type &&
         bytes[2] <= last_type && bytes[3] != 0;
}

DataFile parse_idx(std::string_view images, std::string_view labels, const DataOptions& options,
                   const DataNeeds& needs) {
  if (!options.ignored.empty() || (!options.label.empty() && options.label != "none")) {
    throw InputError("an IDX file has no columns to name; give its labels with --labels");
  }
  const IdxArray pixels = parse_array(images);
  const ImageSize image = image_size(pixels, options.image);
  const ImageSize pooled = pooled_size(image, options.pool);
  check_image_fits(pooled, needs);
  check_number_count(options.classes.empty() ? std::min(pixels.sizes[0], options.limit) * pooled.pixels() : 0);

  DataFile file{{{}, {}, needs.images ? pooled : ImageSize{}}};
  Samples<Exact>& samples = file.samples;
  const std::vector<std::size_t> kept = select(pixels.sizes[0], labels, options, needs, file);
  check_number_count(kept.size() * pooled.pixels() + samples.labels.size());
  reserve_in_large_pages(samples.inputs, kept.size() * pooled.pixels());

  // Small blocks have few possible means, so each fraction is built once and shared.
  const std::size_t white = 255 * options.pool * options.pool;
  std::vector<std::optional<Exact>> means(std::min(white + 1, std::size_t{1} << 16));
  const auto append = [&](std::size_t sum) {
    if (sum < means.size() && !means[sum]) means[sum] = Exact(Rational(sum, white));
    samples.inputs.push_back(sum < means.size() ? *means[sum] : Exact(Rational(sum, white)));
  };
  for (const std::size_t index : kept) {
    const auto pixel = [&](std::size_t i) { return pixels[index * image.pixels() + i]; };
    for_each_block_sum<std::size_t>(image, options.pool, pixel, append);
  }
  return file;
}

}  // namespace squasher
