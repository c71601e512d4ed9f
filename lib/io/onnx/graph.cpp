#include "io/onnx/graph.hpp"

#include <fmt/core.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "io/text.hpp"
#include "squasher/io/files.hpp"

namespace squasher::onnx_import {
namespace {

namespace protobuf = google::protobuf;
using onnx::TensorProto;

static_assert(std::endian::native == std::endian::little, "raw ONNX data is little-endian");

/// Feeds the parser until its messages take far more memory than the file: an empty one costs 2 bytes on disk.
class GuardedInput : public protobuf::io::CopyingInputStream {
 public:
  GuardedInput(std::string_view bytes, const protobuf::Arena& arena)
      : rest_(bytes), arena_(arena), allowance_((std::size_t{1} << 26) + 4 * bytes.size()) {}

  [[nodiscard]] bool is_exhausted() const { return arena_.SpaceAllocated() > allowance_; }

  int Read(void* buffer, int size) override {
    if (is_exhausted()) return -1;
    const std::size_t count = rest_.copy(static_cast<char*>(buffer), static_cast<std::size_t>(size));
    rest_.remove_prefix(count);
    return static_cast<int>(count);
  }

 private:
  std::string_view rest_;
  const protobuf::Arena& arena_;
  std::size_t allowance_;
};

double from_float16(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  if (exponent == 31) return std::numeric_limits<double>::quiet_NaN();
  const double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  return bits >> 15 != 0 ? -size : size;
}

/// Subnormal floats are scaled as integers, which a caller's flush-to-zero mode cannot touch.
double from_float(float value) {
  const auto bits = std::bit_cast<std::int32_t>(value);
  return (bits & 0x7F800000) != 0 ? value : (bits & 0x7FFFFF) * (bits < 0 ? -0x1p-149 : 0x1p-149);
}

double from_bfloat16(std::uint16_t bits) { return from_float(std::bit_cast<float>(std::uint32_t{bits} << 16)); }

double from_integer(std::int64_t value) {
  constexpr std::int64_t limit = std::int64_t{1} << 53;
  return -limit <= value && value <= limit ? static_cast<double>(value) : std::numeric_limits<double>::infinity();
}

/// The elements, from `raw` if it has any and otherwise from the typed field.
template <class Stored, class Field, std::invocable<Stored> Widen>
std::vector<double> elements(std::string_view raw, const Field& field, Widen widen) {
  std::vector<double> values(raw.empty() ? static_cast<std::size_t>(field.size()) : raw.size() / sizeof(Stored));
  for (std::size_t i = 0; i < values.size(); ++i) {
    Stored stored{};
    if (raw.empty()) {
      stored = static_cast<Stored>(field[static_cast<int>(i)]);
    } else {
      std::memcpy(&stored, &raw[i * sizeof(Stored)], sizeof(Stored));
    }
    values[i] = widen(stored);
  }
  return values;
}

class GraphReader {
 public:
  explicit GraphReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  Graph read(const onnx::ModelProto& model) {
    const onnx::GraphProto& source = model.graph();
    if (static_cast<std::size_t>(source.node_size()) > max_nodes) {
      throw InputError(fmt::format("the graph has more than {} nodes", max_nodes));
    }
    if (source.sparse_initializer_size() > 0) throw InputError("sparse weights are not supported; export dense ones");
    for (const auto& opset : model.opset_import()) {
      if (is_default_domain(opset.domain())) graph_.opset = opset.version();
    }
    for (const TensorProto& tensor : source.initializer()) {
      graph_.constants[tensor.name()] = naming("tensor " + quote(tensor.name()), [&] { return constant(tensor); });
    }
    for (const auto& value : source.input()) {
      if (!graph_.constants.contains(value.name())) graph_.inputs.push_back(input(value));
    }
    for (const auto& proto : source.node()) graph_.nodes.push_back(node(proto));
    for (const auto& value : source.output()) graph_.outputs.push_back(value.name());
    return std::move(graph_);
  }

 private:
  static bool is_default_domain(const std::string& domain) { return domain.empty() || domain == "ai.onnx"; }

  static GraphInput input(const onnx::ValueInfoProto& value) {
    if (!value.type().tensor_type().has_shape()) {
      throw InputError(fmt::format("input {} has no shape; export the model with one", quote(value.name())));
    }
    GraphInput result{value.name(), {}};
    for (const auto& dim : value.type().tensor_type().shape().dim()) {
      result.dims.push_back(static_cast<std::size_t>(std::max<std::int64_t>(dim.dim_value(), 0)));
    }
    return result;
  }

  Node node(const onnx::NodeProto& proto) {
    Node result{is_default_domain(proto.domain()) ? proto.op_type() : proto.domain() + "." + proto.op_type(),
                proto.name(),
                {proto.input().begin(), proto.input().end()},
                {proto.output().begin(), proto.output().end()}};
    for (const onnx::AttributeProto& attribute : proto.attribute()) {
      if (attribute.has_s()) {
        result.text_attributes[attribute.name()] = attribute.s();
      } else {
        result.attributes[attribute.name()] = attribute.has_t() ? constant(attribute.t()) : constant(attribute);
      }
    }
    return result;
  }

  Constant constant(const onnx::AttributeProto& attribute) {
    using Type = onnx::AttributeProto;
    if (attribute.has_f() || attribute.type() == Type::FLOAT) return checked({}, {from_float(attribute.f())});
    if (attribute.has_i() || attribute.type() == Type::INT) return checked({}, {from_integer(attribute.i())});
    std::vector<double> values = attribute.floats().empty() ? elements<std::int64_t>({}, attribute.ints(), from_integer)
                                                            : elements<float>({}, attribute.floats(), from_float);
    const Dims dims{values.size()};
    return checked(dims, std::move(values));
  }

  Constant constant(const TensorProto& tensor) {
    const Dims dims(tensor.dims().begin(), tensor.dims().end());
    const std::string_view raw = tensor.data_location() == TensorProto::EXTERNAL ? external(tensor) : tensor.raw_data();
    if (raw.size() > sizeof(double) * element_count(dims)) return checked(dims, {}, "is longer than its shape");
    switch (tensor.data_type()) {
      case TensorProto::FLOAT:
        return checked(dims, elements<float>(raw, tensor.float_data(), from_float));
      case TensorProto::DOUBLE:
        return checked(dims, elements<double>(raw, tensor.double_data(), std::identity{}));
      case TensorProto::FLOAT16:
        return checked(dims, elements<std::uint16_t>(raw, tensor.int32_data(), from_float16));
      case TensorProto::BFLOAT16:
        return checked(dims, elements<std::uint16_t>(raw, tensor.int32_data(), from_bfloat16));
      case TensorProto::INT64:
        return checked(dims, elements<std::int64_t>(raw, tensor.int64_data(), from_integer));
      case TensorProto::INT32:
        return checked(dims, elements<std::int32_t>(raw, tensor.int32_data(), from_integer));
      case TensorProto::BOOL:
        return checked(dims, elements<std::uint8_t>(raw, tensor.int32_data(), from_integer));
      default:
        return checked(dims, {}, "is not of a floating-point type; export the model before it is quantised");
    }
  }

  Constant checked(const Dims& dims, std::vector<double> values, std::string defect = {}) {
    graph_.number_count += values.size();
    if (graph_.number_count > max_numbers) throw InputError(fmt::format("the model has over {} numbers", max_numbers));
    if (defect.empty() && values.size() != element_count(dims)) {
      defect = fmt::format("has the shape {} but {}", to_string(dims), counted(values.size(), "number"));
    }
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
      defect = "holds NaN or an infinity";
    }
    return {{dims, std::move(values)}, std::move(defect)};
  }

  /// The format allows only relative paths that do not go up.
  std::string_view external(const TensorProto& tensor) {
    std::map<std::string, std::string> fields;
    for (const auto& entry : tensor.external_data()) fields[entry.key()] = entry.value();
    const std::string& location = fields["location"];
    std::error_code error;
    const auto path = std::filesystem::path(location).lexically_normal();
    if (folder_.empty() || path.empty() || path.is_absolute() || *path.begin() == ".." ||
        !std::filesystem::is_regular_file(folder_ / path, error)) {
      throw InputError(fmt::format("its numbers are in the file {}, which must lie beside the model", quote(location)));
    }
    const auto [entry, is_new] = external_files_.try_emplace(path);
    if (is_new) entry->second = read_file(folder_ / path);
    const std::string_view bytes = entry->second;

    const auto number = [&](const char* key, std::size_t value) {
      std::from_chars(fields[key].data(), fields[key].data() + fields[key].size(), value);
      return value;
    };
    const std::size_t offset = number("offset", 0);
    if (offset > bytes.size() || number("length", 0) > bytes.size() - offset) {
      throw InputError(fmt::format("the file {} with its numbers is cut off", quote(location)));
    }
    return bytes.substr(offset, number("length", bytes.size()));
  }

  std::filesystem::path folder_;
  std::map<std::filesystem::path, std::string> external_files_;
  Graph graph_;
};

}  // namespace

Graph parse_graph(std::string_view bytes, const std::filesystem::path& folder) {
  protobuf::Arena arena;
  auto* model = protobuf::Arena::CreateMessage<onnx::ModelProto>(&arena);
  GuardedInput input(bytes, arena);
  protobuf::io::CopyingInputStreamAdaptor stream(&input);
  const bool parsed = model->ParseFromZeroCopyStream(&stream);
  if (input.is_exhausted()) throw InputError("the ONNX graph has too many parts to be a multilayer perceptron");
  // The operator sets follow the graph, so a file that is cut off between two fields lacks them.
  if (!parsed || !model->has_graph() || model->opset_import().empty()) {
    throw InputError("this is not a whole ONNX file; it is cut off, damaged or of another format");
  }
  return GraphReader(folder).read(*model);
}

bool is_floating_type(std::int64_t type) {
  return type == TensorProto::FLOAT || type == TensorProto::DOUBLE || type == TensorProto::FLOAT16 ||
         type == TensorProto::BFLOAT16;
}

double cast_element(double value, std::int64_t type) {
  if (type == TensorProto::DOUBLE) return value;
  if (type == TensorProto::INT64 || (type == TensorProto::INT32 && std::abs(value) < 0x1p31)) return std::trunc(value);
  if (type != TensorProto::FLOAT || std::abs(value) > std::numeric_limits<float>::max()) {
    throw InputError("this cast of a constant is not supported; export the model with constant folding");
  }
  // To the nearest float, ties to even, in any rounding mode: the remainder and the difference are both exact.
  return value == 0 ? 0 : value - std::remainder(value, std::ldexp(1.0, std::max(std::ilogb(value), -126) - 23));
}

}  // namespace squasher::onnx_import
