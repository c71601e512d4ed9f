// Reads a network file in one pass, with its fields in any order. The shape follows from the first subnet.

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "io/json/document.hpp"
#include "io/text.hpp"
#include "squasher/io/model_file.hpp"

namespace squasher {
namespace {

/// The lengths of a layer's nested lists: neurons and their weights, or a filter's four axes.
using Extents = std::vector<std::size_t>;

class NetworkReader {
 public:
  NetworkReader(std::string_view text, Numbers numbers) : cursor_(text), numbers_(numbers) {}

  NetworkFile read() {
    fields_ = read_document(cursor_, "squasher-network", [&](const std::string& name) { read_field(name); });
    for (const char* name : {"kind", "subnets", "outer"}) require_field(fields_, name);

    const Shape shape = convolutional_ ? convolutional_shape() : parallel_shape();
    if (outer_.size() != shape.outer_count()) {
      throw InputError(
          fmt::format("\"outer\" has {}, but needs {}: {}", counted(outer_.size(), "number"), shape.outer_count(),
                      convolutional_ ? "one per subnet and last channel" : "the output bias, then one per subnet"));
    }
    check_scaling(shape);
    if (columns_.labels.size() > 1 ||
        (!columns_.inputs.empty() && (convolutional_ || columns_.inputs.size() != shape.inputs()))) {
      throw InputError(R"("input_names" needs one name per input of a parallel network, and "label_names" one name)");
    }
    weights_.insert(weights_.end(), outer_.begin(), outer_.end());
    return {Network<Exact>(shape, std::move(weights_), ridge_), std::move(scaling_), std::move(training_),
            std::move(columns_)};
  }

 private:
  void read_field(const std::string& name) {
    if (name == "kind") {
      const std::string_view kind = cursor_.scalar();
      convolutional_ = kind == "convolutional";
      if (!convolutional_ && kind != "parallel") cursor_.fail(R"("kind" must be "parallel" or "convolutional")");
    } else if (name == "subnets") {
      for (bool more = cursor_.enter_array(); more; more = cursor_.next_item()) read_subnet();
    } else if (name == "outer") {
      for (bool more = cursor_.enter_array(); more; more = cursor_.next_item()) outer_.push_back(number());
    } else if (name == "windows") {
      for (bool more = cursor_.enter_array(); more; more = cursor_.next_item()) windows_.push_back(window());
    } else if (name == "ridge") {
      ridge_ = number();
      if (ridge_.sign() < 0) cursor_.fail("\"ridge\" must not be negative");
    } else if (name == "scaling") {
      read_scaling();
    } else if (name == "input_names" || name == "label_names") {
      std::vector<std::string>& names = name == "input_names" ? columns_.inputs : columns_.labels;
      for (bool more = cursor_.enter_array(); more; more = cursor_.next_item()) names.emplace_back(cursor_.scalar());
    } else if (name == "training" && cursor_.peek() == '{') {
      read_training();
    } else {
      cursor_.skip_value();
    }
  }

  Exact number() { return cursor_.number(numbers_); }

  std::size_t window() {
    const Exact value = cursor_.number();
    const auto size = static_cast<int>(std::clamp(value.to_double(), 1.0, 1e9));
    if (value != Exact(size)) cursor_.fail("a window must be a whole number from 1 on");
    return static_cast<std::size_t>(size);
  }

  void read_subnet() {
    const std::size_t start = cursor_.offset();
    layer_ = 0;
    for (bool more = cursor_.enter_array(); more; more = cursor_.next_item(), ++layer_) {
      if (subnets_ == 0 && layer_ == 0) has_filters_ = cursor_.peek() == '{';
      if (subnets_ == 0) layers_.emplace_back(has_filters_ ? 4 : 2, 0);
      if (layer_ == layers_.size()) cursor_.fail(fmt::format("subnets[{}] has more layers than subnets[0]", subnets_));
      if (has_filters_) {
        read_filter_layer();
      } else {
        read_lists(layers_[layer_], weights_);
      }
    }
    if (layer_ == 0) cursor_.fail(fmt::format("subnets[{}] has no layers", subnets_));
    if (layer_ < layers_.size()) cursor_.fail(fmt::format("subnets[{}] has fewer layers than subnets[0]", subnets_));
    if (weights_.size() > Shape::max_weights) cursor_.fail(fmt::format("over {} weights", Shape::max_weights));
    if (subnets_++ == 0) {
      // Room for the subnets that the text seems to hold, with their outer weights. It is not touched until needed.
      const std::size_t likely = cursor_.document().size() / (cursor_.offset() - start) * 9 / 8 + 1;
      weights_.reserve(std::min(likely * (weights_.size() + 1) + 1, std::size_t{1} << 26));
    }
  }

  /// Appends the numbers of nested lists. An extent of 0 is set by the first list at its depth; the others must match.
  void read_lists(std::span<std::size_t> extents, std::vector<Exact>& values) {
    std::size_t count = 0;
    for (bool more = cursor_.enter_array(); more; more = cursor_.next_item(), ++count) {
      if (extents.size() == 1) {
        values.push_back(number());
      } else {
        read_lists(extents.subspan(1), values);
      }
    }
    if (count == 0) fail_in_layer("a list is empty");
    if (extents[0] == 0) extents[0] = count;
    if (count != extents[0]) fail_in_layer(fmt::format("a list has length {}, but needs {}", count, extents[0]));
  }

  /// The file has filter[row][column][incoming channel][channel]; the flat order has one channel after the other.
  void read_filter_layer() {
    const std::span<std::size_t> extents = layers_[layer_];
    filter_.clear();
    biases_.clear();
    for (bool more = cursor_.enter_object(); more; more = cursor_.next_member()) {
      const std::string name = cursor_.key();
      if (name != "filter" && name != "bias") {
        cursor_.skip_value();
        continue;
      }
      std::vector<Exact>& values = name == "filter" ? filter_ : biases_;
      if (!values.empty()) fail_in_layer(quote(name) + " is given twice");
      read_lists(name == "filter" ? extents : extents.last(1), values);
    }
    if (filter_.empty() || biases_.empty()) fail_in_layer(R"(a layer needs "filter" and "bias")");
    for (std::size_t channel = 0; channel < biases_.size(); ++channel) {
      weights_.push_back(std::move(biases_[channel]));
      for (std::size_t at = channel; at < filter_.size(); at += biases_.size())
        weights_.push_back(std::move(filter_[at]));
    }
  }

  [[noreturn]] void fail_in_layer(std::string_view message) const {
    cursor_.fail(fmt::format("in subnets[{}][{}], {}", subnets_, layer_, message));
  }

  void read_scaling() {
    cursor_.for_each_member([&](const std::string& name) {
      if (name == "label") {
        scaling_.label.push_back(affine_scale());
      } else if (name == "inputs") {
        for (bool item = cursor_.enter_array(); item; item = cursor_.next_item())
          scaling_.inputs.push_back(affine_scale());
      } else {
        cursor_.fail(R"("scaling" has the fields "inputs" and "label", not )" + quote(name));
      }
    });
  }

  AffineScale affine_scale() {
    AffineScale scale;
    cursor_.for_each_member([&](const std::string& name) {
      if (name != "offset" && name != "scale") cursor_.fail(R"(expected "offset" or "scale", not )" + quote(name));
      (name == "offset" ? scale.offset : scale.scale) = number();
    });
    if (scale.scale.sign() <= 0) cursor_.fail("a \"scale\" must be positive");
    return scale;
  }

  void read_training() {
    cursor_.for_each_member([&](const std::string& name) {
      if (cursor_.peek() == '[' || cursor_.peek() == '{') {
        cursor_.skip_value();
      } else {
        training_[name] = cursor_.scalar();
      }
    });
  }

  void check_layers(const char* expected_form) const {
    if (subnets_ == 0) throw InputError("\"subnets\" is empty; a network needs at least one");
    if (has_filters_ != convolutional_) throw InputError(fmt::format("in this kind of network {}", expected_form));
    if (!has_filters_ && layers_.back()[0] != 1) {
      throw InputError(fmt::format("a subnet's last layer has {} neurons, but needs exactly one", layers_.back()[0]));
    }
  }

  [[nodiscard]] Shape parallel_shape() const {
    check_layers("a layer is a list of neurons, not an object");
    if (layers_[0][1] < 2) throw InputError("a neuron needs its bias and then at least one weight");
    std::vector<std::size_t> widths;
    for (const Extents& layer : layers_) {
      if (!widths.empty() && layer[1] != widths.back() + 1) {
        throw InputError(
            fmt::format("the neurons of subnets[0][{}] have {}, but need {}: the bias, then one weight per "
                        "neuron of the layer before",
                        widths.size(), counted(layer[1], "number"), widths.back() + 1));
      }
      widths.push_back(layer[0]);
    }
    return Shape::parallel(layers_[0][1] - 1, widths, subnets_);
  }

  [[nodiscard]] Shape convolutional_shape() const {
    check_layers(R"(a layer is an object with "filter" and "bias")");
    require_field(fields_, "windows");
    require_field(fields_, "ridge");
    if (windows_.size() != layers_.size() + 1) {
      throw InputError(fmt::format("\"windows\" has {}, but needs {}: one per layer, then that of the pooling",
                                   counted(windows_.size(), "number"), layers_.size() + 1));
    }
    std::vector<std::size_t> channels;
    for (const Extents& layer : layers_) {
      const std::size_t window = windows_[channels.size()];
      const Extents expected{window, window, channels.empty() ? 1 : channels.back(), layer[3]};
      if (layer != expected) {
        throw InputError(fmt::format("the filter of subnets[0][{}] is {}, but its window and channels need {}",
                                     channels.size(), fmt::join(layer, "x"), fmt::join(expected, "x")));
      }
      channels.push_back(layer[3]);
    }
    return Shape::convolutional(channels, windows_, subnets_);
  }

  void check_scaling(const Shape& shape) const {
    if (scaling_.inputs.empty() && scaling_.label.empty()) return;
    if (convolutional_) throw InputError("a convolutional network has no \"scaling\"; its pixels lie in [0, 1]");
    if (!scaling_.inputs.empty() && scaling_.inputs.size() != shape.inputs()) {
      throw InputError(fmt::format("\"scaling\" needs {}", counted(shape.inputs(), "input")));
    }
  }

  JsonCursor cursor_;
  Numbers numbers_;
  JsonCursor::Names fields_;
  bool convolutional_ = false;
  bool has_filters_ = false;
  std::size_t subnets_ = 0;
  std::size_t layer_ = 0;
  std::vector<Extents> layers_;
  std::vector<std::size_t> windows_;
  std::vector<Exact> weights_;
  std::vector<Exact> outer_;
  std::vector<Exact> filter_;
  std::vector<Exact> biases_;
  Exact ridge_;
  Scaling scaling_;
  ColumnNames columns_;
  std::map<std::string, std::string> training_;
};

}  // namespace

NetworkFile parse_network(std::string_view text, Numbers numbers) {
  std::string storage;
  return NetworkReader(as_utf8(text, storage), numbers).read();
}

}  // namespace squasher
