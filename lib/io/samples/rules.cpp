#include "io/samples/rules.hpp"

#include <fmt/core.h>

#include "io/text.hpp"

namespace squasher {

LabelRule::LabelRule(const DataOptions& options, const DataNeeds& needs)
    : binary_(needs.images), remembered_(options.classes_are_remembered) {
  if (options.classes.empty()) return;
  if (options.classes.size() != 2) throw InputError("--classes takes exactly two labels");
  if (needs.outputs != 1) throw InputError("--classes needs a network with one output");
  for (const std::string& name : options.classes) {
    values_[names_.size()] = Exact::try_parse(name);
    names_.emplace_back(trim(name));
  }
  if (equal_ignoring_case(names_[0], names_[1]) || (values_[0] && values_[0] == values_[1])) {
    throw InputError("--classes names one label twice; give two different ones");
  }
}

std::optional<Exact> LabelRule::class_of(std::string_view text, const std::optional<Exact>& value) {
  for (const int which : {0, 1}) {
    if (value && values_[which] ? *value == *values_[which] : equal_ignoring_case(text, names_[which])) {
      seen_[which] = true;
      return Exact(which);
    }
  }
  return std::nullopt;
}

void LabelRule::check(const Exact& label) const {
  if (binary_ && label != Exact(0) && label != Exact(1)) {
    throw InputError(fmt::format("the label {} is neither 0 nor 1; to pick two classes, give --classes A,B",
                                 quote(label.to_string())));
  }
}

void LabelRule::finish(bool has_labels, Reading& reading) const {
  if (!has_labels) return;
  reading.classes = names_;
  if (reading.reached_limit || (remembered_ && reading.other_classes == 0)) return;
  for (std::size_t which = 0; which < names_.size(); ++which) {
    if (seen_[which]) continue;
    throw InputError(
        fmt::format("no sample has the label {} of {}", quote(names_[which]),
                    remembered_ ? "the network's training; give this file's two labels as --classes" : "--classes"));
  }
}

bool demands_labels(const DataOptions& options, const DataNeeds& needs) {
  return needs.labels_required || (!options.classes.empty() && !options.classes_are_remembered);
}

ImageSize pooled_size(ImageSize image, std::size_t pool) {
  if (image.rows > max_image_side || image.columns > max_image_side || image.pixels() == 0) {
    throw InputError(fmt::format("the images are {}x{}, but each side must be from 1 to {}", image.rows, image.columns,
                                 max_image_side));
  }
  if (pool == 0 || image.rows % pool != 0 || image.columns % pool != 0) {
    throw InputError(
        fmt::format("--pool {} does not divide both sides of a {}x{} image", pool, image.rows, image.columns));
  }
  return {image.rows / pool, image.columns / pool};
}

void check_stated_size(ImageSize size, ImageSize stated) {
  if (stated.pixels() != 0 && stated != size) {
    throw InputError(fmt::format("the images are {}x{}, not {}x{}; leave out --image, or shrink them with --pool",
                                 size.rows, size.columns, stated.rows, stated.columns));
  }
}

void check_image_fits(ImageSize pooled, const DataNeeds& needs) {
  if (needs.inputs != 0 && needs.inputs != pooled.pixels()) {
    throw InputError(fmt::format("the images are {}x{}, but the network takes {}", pooled.rows, pooled.columns,
                                 counted(needs.inputs, "input")));
  }
}

void check_number_count(std::size_t count) {
  if (count > max_sample_numbers) {
    throw InputError(fmt::format("the samples have more than {} numbers; use --limit or --pool", max_sample_numbers));
  }
}

void check_has_labels(bool has_labels, const DataOptions& options, const DataNeeds& needs, std::string_view remedy) {
  if (!has_labels && demands_labels(options, needs)) {
    throw InputError(fmt::format("labels are needed, but there are none; {}", remedy));
  }
}

}  // namespace squasher
