// Arrays that numpy.save wrote.

#include "squasher/io/files.hpp"
#include "squasher/io/samples.hpp"
#include "support/refusal.hpp"

namespace squasher {
namespace {

std::string npy(const std::string& name) { return "tests/data/npy/" + name + ".npy"; }

/// The file f8.npy with another shape.
std::string reshaped(const std::string& shape) {
  std::string bytes = read_file(npy("f8"));
  return bytes.replace(bytes.find("(2, 3)"), shape.size(), shape);
}

TEST_CASE("an array is a table in any type, byte order and layout") {
  const Samples<Exact> samples = read_samples(npy(GENERATE("f8", "f4_big_endian", "f2_fortran", "f8_version2")));
  CHECK(samples.inputs == exact_list({"0.5", "-2", "3", "0.25"}));
  CHECK(samples.labels == exact_list({"100", "1"}));
}

TEST_CASE("an array's elements keep their exact values") {
  CHECK(read_samples(npy("i2"), {.label = "none"}).inputs == exact_list({"-32768", "-1", "32767"}));
  CHECK(read_samples(npy("u8")).inputs == exact_list({"18446744073709551615", "0"}));
  CHECK(read_samples(npy("tiny"), {.limit = 2}).inputs == exact_list({"0x1p-149", "0x1.99999ap-4"}));
  CHECK_REFUSED(read_samples(npy("tiny")), "row 3, column 1: NaN");
}

TEST_CASE("an array with one axis is a column, or one sample of a model with several inputs") {
  CHECK(read_data(npy("bool"), {}, {.inputs = 1}).reading.samples == 2);
  CHECK(read_data(npy("bool"), {}, {.inputs = 2}).reading.samples == 1);
}

TEST_CASE("an array of images states their size, and takes its labels from a second file") {
  const DataOptions options{.labels_file = npy("bool"), .pool = 2};
  const Samples<Exact> images = read_samples(npy("images_fortran"), options, {.images = true});
  CHECK(images.image == ImageSize{1, 2});
  CHECK(images.inputs == exact_list({"10/64", "18/64", "42/64", "50/64"}));
  CHECK(images.labels == exact_list({"1", "0"}));
  CHECK(read_samples(npy("images_fortran")).labels.empty());
  CHECK_REFUSED(read_samples(npy("images_fortran"), {}, {.labels_required = true}), "--labels");
  CHECK_REFUSED(read_samples(npy("images_fortran"), {.image = {4, 2}}), "2x4, not 4x2");
  CHECK_REFUSED(read_samples(npy("f8"), {.labels_file = npy("tiny")}), "2 samples need 1 label each");
}

TEST_CASE("a wrong array is refused before anything is allocated") {
  const std::string whole = read_file(npy("f8"));
  for (std::size_t size = 6; size < whole.size(); ++size)
    CHECK_REFUSED(parse_npy(whole.substr(0, size), ""), "cut off");
  CHECK_REFUSED(parse_npy(whole + whole, ""), "one array per file");
  CHECK_REFUSED(parse_npy(reshaped("(4294967296, 4294967296)}"), ""), "cut off");
  CHECK_REFUSED(parse_npy(reshaped("(0, 3)"), ""), "empty");
  CHECK_REFUSED(parse_npy(reshaped("(-2,3)"), ""), "damaged shape");
  CHECK_REFUSED(read_samples(npy("text")), "not plain numbers");
}

}  // namespace
}  // namespace squasher
