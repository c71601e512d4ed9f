#include "io/onnx/file.hpp"

#include <fmt/core.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <limits>

#include "io/text.hpp"

namespace squasher::onnx_import {
namespace {

namespace protobuf = google::protobuf;
using onnx::TensorProto;

static_assert(std::endian::native == std::endian::little, "raw ONNX data is little-endian");

constexpr double infinity = std::numeric_limits<double>::infinity();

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
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? infinity : std::numeric_limits<double>::quiet_NaN();
  return bits >> 15 != 0 ? -size : size;
}

double from_bfloat16(std::uint16_t bits) { return std::bit_cast<float>(std::uint32_t{bits} << 16); }

double from_integer(std::int64_t value) {
  constexpr std::int64_t limit = std::int64_t{1} << 53;
  return value > limit ? infinity : value < -limit ? -infinity : static_cast<double>(value);
}

double from_unsigned(std::uint64_t value) {
  return value > std::uint64_t{1} << 53 ? infinity : static_cast<double>(value);
}

/// The elements, from `raw` if it has any and otherwise from the typed field. There are none if `raw` ends inside one.
template <std::copyable Element, std::ranges::sized_range Field, std::invocable<Element> Widen = std::identity>
std::vector<double> elements(std::string_view raw, const Field& field, Widen widen = {}) {
  if (raw.size() % sizeof(Element) != 0) return {};
  std::vector<double> values(raw.empty() ? static_cast<std::size_t>(field.size()) : raw.size() / sizeof(Element));
  for (std::size_t i = 0; i < values.size(); ++i) {
    Element element{};
    if (raw.empty()) {
      element = static_cast<Element>(field[static_cast<int>(i)]);
    } else {
      std::memcpy(&element, &raw[i * sizeof(Element)], sizeof(Element));
    }
    values[i] = widen(element);
  }
  return values;
}

std::vector<double> numbers_of(const TensorProto& tensor, std::string_view raw) {
  // clang-format off
  switch (ElementType{tensor.data_type()}) {
    case ElementType::float32: return elements<float>(raw, tensor.float_data());
    case ElementType::float64: return elements<double>(raw, tensor.double_data());
    case ElementType::float16: return elements<std::uint16_t>(raw, tensor.int32_data(), from_float16);
    case ElementType::bfloat16: return elements<std::uint16_t>(raw, tensor.int32_data(), from_bfloat16);
    case ElementType::boolean:
    case ElementType::uint8: return elements<std::uint8_t>(raw, tensor.int32_data());
    case ElementType::int8: return elements<std::int8_t>(raw, tensor.int32_data());
    case ElementType::uint16: return elements<std::uint16_t>(raw, tensor.int32_data());
    case ElementType::int16: return elements<std::int16_t>(raw, tensor.int32_data());
    case ElementType::uint32: return elements<std::uint32_t>(raw, tensor.uint64_data());
    case ElementType::int32: return elements<std::int32_t>(raw, tensor.int32_data());
    case ElementType::uint64: return elements<std::uint64_t>(raw, tensor.uint64_data(), from_unsigned);
    case ElementType::int64: return elements<std::int64_t>(raw, tensor.int64_data(), from_integer);
    default: return {};
  }
  // clang-format on
}

/// The bytes of a tensor that lie in another file. Neither its name nor a link may lead out of the model's folder.
std::string external_bytes(const TensorProto& tensor, const std::filesystem::path& folder, std::size_t at_most) {
  std::map<std::string, std::string> fields;
  for (const auto& entry : tensor.external_data()) fields[entry.key()] = entry.value();
  const std::string location = fields["location"];
  std::error_code error;
  const std::filesystem::path path = std::filesystem::canonical(folder / location, error);
  const std::filesystem::path inside = path.lexically_relative(std::filesystem::canonical(folder, error));
  if (folder.empty() || std::filesystem::path(location).is_absolute() || inside.empty() || *inside.begin() == ".." ||
      !std::filesystem::is_regular_file(path, error)) {
    throw InputError(
        fmt::format("its numbers are in the file {}, which must lie beside the model, and be no link out "
                    "of its folder",
                    quote(location)));
  }
  const auto number = [&](const char* key, std::size_t value) {
    if (!fields.contains(key)) return value;
    const std::string& text = fields[key];
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (failure != std::errc{} || end != text.data() + text.size()) {
      throw InputError(fmt::format("its {} is {}, which is no count of bytes", key, quote(text)));
    }
    return value;
  };
  const std::size_t size = std::filesystem::file_size(path, error);
  const std::size_t offset = number("offset", 0);
  const std::size_t length = number("length", size - offset);
  if (offset > size || length > size - offset) {
    throw InputError(fmt::format("the file {} with its numbers is cut off", quote(location)));
  }
  std::string bytes(std::min(length, at_most), '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes))) {
    throw InputError(fmt::format("the file {} with its numbers cannot be read", quote(location)));
  }
  return bytes;
}

class FileReader {
 public:
  explicit FileReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  File read(const onnx::ModelProto& model) {
    const onnx::GraphProto& source = model.graph();
    if (static_cast<std::size_t>(source.node_size()) > max_nodes) {
      throw InputError(fmt::format("the graph has more than {} nodes", max_nodes));
    }
    if (source.sparse_initializer_size() > 0) throw InputError("sparse weights are not supported; export dense ones");
    for (const auto& opset : model.opset_import()) {
      if (is_default_domain(opset.domain())) file_.opset = opset.version();
    }
    for (const TensorProto& tensor : source.initializer()) {
      naming("tensor " + quote(tensor.name()), [&] {
        if (!file_.constants.emplace(tensor.name(), stored(tensor)).second) throw InputError("it is given twice");
      });
    }
    for (const auto& value : source.input()) {
      if (!file_.constants.contains(value.name())) file_.inputs.push_back(input(value));
    }
    for (const auto& proto : source.node()) file_.nodes.push_back(node(proto));
    for (const auto& value : source.output()) file_.outputs.push_back(value.name());
    return std::move(file_);
  }

 private:
  static bool is_default_domain(const std::string& domain) { return domain.empty() || domain == "ai.onnx"; }

  static FileInput input(const onnx::ValueInfoProto& value) {
    const auto& tensor = value.type().tensor_type();
    FileInput result{value.name(), ElementType{tensor.elem_type()}};
    if (!is_floating(result.type) && !is_whole(result.type)) {
      throw InputError(fmt::format("input {} is no tensor of numbers", quote(value.name())));
    }
    if (!tensor.has_shape()) {
      throw InputError(fmt::format("input {} has no shape; export the model with one", quote(value.name())));
    }
    for (const auto& dim : tensor.shape().dim()) {
      result.dims.push_back(static_cast<std::size_t>(std::max<std::int64_t>(dim.dim_value(), 0)));
    }
    return result;
  }

  FileNode node(const onnx::NodeProto& proto) {
    FileNode result{is_default_domain(proto.domain()) ? proto.op_type() : proto.domain() + "." + proto.op_type(),
                    proto.name(),
                    {proto.input().begin(), proto.input().end()},
                    {proto.output().begin(), proto.output().end()}};
    for (const onnx::AttributeProto& attribute : proto.attribute()) {
      if (!result.attributes.emplace(attribute.name(), stored(attribute)).second) {
        throw InputError(
            fmt::format("node {} has the attribute {} twice", file_.nodes.size() + 1, quote(attribute.name())));
      }
    }
    return result;
  }

  /// Early files do not state an attribute's type.
  Stored stored(const onnx::AttributeProto& attribute) {
    using Type = onnx::AttributeProto;
    const auto is = [&](Type::AttributeType type, bool is_present) {
      return attribute.type() == type || (attribute.type() == Type::UNDEFINED && is_present);
    };
    const auto list = [&](ElementType type, std::vector<double> numbers) {
      return checked({{numbers.size()}, type, std::move(numbers)});
    };
    if (is(Type::TENSOR, attribute.has_t())) return stored(attribute.t());
    if (is(Type::FLOAT, attribute.has_f())) return checked({{}, ElementType::float32, {attribute.f()}});
    if (is(Type::INT, attribute.has_i())) return checked({{}, ElementType::int64, {from_integer(attribute.i())}});
    if (is(Type::FLOATS, attribute.floats_size() > 0)) {
      return list(ElementType::float32, elements<float>({}, attribute.floats()));
    }
    if (is(Type::INTS, attribute.ints_size() > 0)) {
      return list(ElementType::int64, elements<std::int64_t>({}, attribute.ints(), from_integer));
    }
    if (is(Type::STRINGS, attribute.strings_size() > 0)) {
      return checked({{static_cast<std::size_t>(attribute.strings_size())}, ElementType::text});
    }
    return checked({{}, is(Type::STRING, attribute.has_s()) ? ElementType::text : ElementType{}, {}, attribute.s()});
  }

  Stored stored(const TensorProto& tensor) {
    Stored result{{tensor.dims().begin(), tensor.dims().end()}, ElementType{tensor.data_type()}};
    const std::size_t room = sizeof(double) * element_count(result.dims);
    const bool is_external = tensor.data_location() == TensorProto::EXTERNAL;
    const std::string outside = is_external ? external_bytes(tensor, folder_, room + 1) : "";
    const std::string& raw = is_external ? outside : tensor.raw_data();
    if (raw.size() > room) {
      result.defect = "is longer than its shape";
    } else {
      result.numbers = numbers_of(tensor, raw);
    }
    return checked(std::move(result));
  }

  Stored checked(Stored stored) {
    file_.number_count += stored.numbers.size();
    if (file_.number_count > max_numbers) throw InputError(fmt::format("the model has over {} numbers", max_numbers));
    if (!is_floating(stored.type) && !is_whole(stored.type)) {
      stored.defect = "is not a tensor of numbers of a supported type";
    } else if (stored.defect.empty() && stored.numbers.size() != element_count(stored.dims)) {
      stored.defect =
          fmt::format("has the shape {} but {}", to_string(stored.dims), counted(stored.numbers.size(), "number"));
    } else if (std::ranges::any_of(stored.numbers, [](double value) { return std::isnan(value); })) {
      stored.defect = "holds NaN";
    }
    return stored;
  }

  std::filesystem::path folder_;
  File file_;
};

}  // namespace

File parse_file(std::string_view bytes, const std::filesystem::path& folder) {
  protobuf::Arena arena;
  auto* model = protobuf::Arena::CreateMessage<onnx::ModelProto>(&arena);
  GuardedInput input(bytes, arena);
  protobuf::io::CopyingInputStreamAdaptor stream(&input);
  const bool parsed = model->ParseFromZeroCopyStream(&stream);
  if (input.is_exhausted()) throw InputError("the ONNX graph has too many parts");
  // The operator sets follow the graph, so a file that is cut off between two fields lacks them.
  if (!parsed || !model->has_graph() || model->opset_import().empty()) {
    throw InputError("this is not a whole ONNX file; it is cut off, damaged or of another format");
  }
  return FileReader(folder).read(*model);
}

}  // namespace squasher::onnx_import
