// CSV and IDX files, as people save them.

#include "squasher/io/samples.hpp"

#include <zlib.h>

#include "support/refusal.hpp"
#include "support/scratch_folder.hpp"

namespace {

using namespace squasher;
using namespace std::string_literals;

Samples<Exact> samples_of(std::string_view table, const DataOptions& options = {}, const DataNeeds& needs = {}) {
  return parse_csv(table, options, needs).samples;
}

std::string idx_file(std::initializer_list<std::uint32_t> sizes, const std::string& elements) {
  std::string bytes = "\0\0\x08"s + static_cast<char>(sizes.size());
  for (const std::uint32_t size : sizes) {
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(size >> shift);
  }
  return bytes + elements;
}

void write_gzipped(const std::string& path, const std::string& bytes) {
  gzFile file = gzopen(path.c_str(), "wb");
  REQUIRE(gzwrite(file, bytes.data(), bytes.size()) == static_cast<int>(bytes.size()));
  gzclose(file);
}

const std::string three_images = idx_file({3, 2, 2}, "\0\x33\x66\xFF\1\2\3\4\xFF\xFF\xFF\xFF"s);
const std::string three_labels = idx_file({3}, "\7\2\5");

}  // namespace

TEST_CASE("a table gives the same samples however it was saved") {
  const std::string text = GENERATE(
      as<std::string>{}, "0.1,-2,1500.5\n3,0.25,1\n", "a,b,y\n0.1,-2,1500.5\n3,0.25,1",
      "\xEF\xBB\xBF"
      "0.1,-2,1500.5\r\n3,0.25,1\r\n",
      "0.1,-2,1500.5\r3,0.25,1\r", "a;b;y\n0,1;-2;1500,5\n3;0,25;1\n", "0,1;-2;1.500,5\n3;0,25;1\n",
      "0,1\t-2\t1 500,5\n3\t0,25\t1\n", "  0.1  -2 1500.5\n  3\t0.25   1 \n", "0,1 -2 1500,5\n3 0,25 1\n",
      "0.1, -2, 1500.5\n3, 0.25, 1\n", "0.1|-2|1500.5\n3|0.25|1\n", "\"0.1\",\"-2\",\"1,500.50\"\n\"3\",\"0.25\",1\n",
      "\"0,1\",-2,\"1500,5\"\n3,\"0,25\",1\n", "\n\n0.1,-2,1500.5\n,,\n\n3,0.25,1\n\n",
      "a,b,y,\n0.1,-2,1500.5,\n3,0.25,1,,\n", ",a,b,y\n,0.1,-2,1500.5\n,3,0.25,1\n",
      "Trial 7 of 2024,,\nYear,next\n\na,b,y\nm,-,-\n0.1,-2,1500.5\n3,0.25,1\n",
      "# a b y\n0.1 -2 1500.5\n# 1 2 3\n3 0.25 1\n", "sep=;\n0,1;-2;1500,5\n3;0,25;1\n",
      "\"a, in\nmetres\",\"b \"\"2\"\"\",y\n0.1,-2,1500.5\n3,0.25,1\n", ",a,b,y\n0,0.1,-2,1500.5\n1,3,0.25,1\n",
      ",0,1,2\n0,0.1,-2,1500.5\n1,3,0.25,1\n", "\"a\" \"b\" \"y\"\n\"1\" 0.1 -2 1500.5\n\"2\" 3 0.25 1\n",
      "1/10,\u22122,+1.5005E+03\n0x3p0,.25,TRUE\n", "Na,H\xF6he,y\n0.1,-2,1500.5\n3,0.25,1\n");
  CAPTURE(text);
  const Samples<Exact> samples = samples_of(text);
  CHECK(samples.inputs == exact_list({"1/10", "-2", "3", "1/4"}));
  CHECK(samples.labels == exact_list({"3001/2", "1"}));
}

TEST_CASE("numbers inside a date or a remark do not choose the separator") {
  for (const char* text : {"Jan 5 2024 10:00,1,2", "run 10 20 30 x,1,2", "run 10 20 30, 1, 2", "5.1.2024, 10:00;1;2"}) {
    CAPTURE(text);
    CHECK(samples_of(text, {.ignored = "1"}).labels == exact_list({"2"}));
  }
}

TEST_CASE("UTF-16 text is read if it is marked") {
  CHECK(samples_of("\xFF\xFE\x31\0\t\0\x32\0\r\0\n\0"s).labels == exact_list({"2"}));
  CHECK(samples_of("\xFE\xFF\0\x31\0,\0\x32"s).labels == exact_list({"2"}));
}

TEST_CASE("a damaged or ambiguous table is refused with its place, and no row is dropped") {
  const auto [text, phrase] = GENERATE(table<std::string, std::string>({
      {"", "empty"},
      {"x,y\n", "no row of numbers"},
      {"x,y\n1,2\n3,abc\n", "line 3, column 2 ('y')"},
      {"# x,y\n1 2\n# y,x\n3 4\n", "line 3: this has the header's names in another order"},
      {"1,abc\n3,4\n", "line 1, column 2"},
      {"1,abc\n# note\n3,4\n", "line 1, column 2"},
      {"1;2.5\n3.5,4\n5.5,6\n", "line 1"},
      {"NaN,NaN\n3,4\n", "line 1"},
      {"x,y\n1,2\nfoo,bar\n", "line 3"},
      {"1,2\n#N/A,4\n", "line 2, column 1"},
      {"1,2\r\n\r\n3,inf\r\n", "line 3, column 2"},
      {"1,2,3\n4,,6\n", "line 2, column 2: the cell is empty"},
      {"1,2,3\n4,5\n", "line 2 has 2 columns, but line 1 has 3"},
      {"1,2\n3,4,5\n", "line 2 has 3 columns"},
      {"a,b,y\n1,2\n3,4\n", "line 2 has 2 columns, but the header has 3"},
      {"a,y\n1,2,3\n", "the header in line 1 has 2"},
      {"1,234;5\n6;7\n", "decimal or mark thousands"},
      {"0,5;1\n0.25;2\n", "line 2, column 1"},
      {"x\n0,5\n1,25\n", "decimal or separate two columns"},
      {"0,1,2\n.5,.5,1\n.5,.5,1\n.5,.5,1\n.5,.5,1\n", "numbers of the columns"},
      {"1,2\n3,\"4\n", "line 2: a quote is never closed"},
      {"1,2,\"5 inch\n3,4,x\n5,6,\"last\"\n", "line 1: a quote is never closed"},
      {"Year,2024\na,y\n1,2\n", "--skip"},
      {"a,y\nm,1\n1,2\n", "line 2, column 1"},
      {"1,2\n#3,4\n", "line 2, column 1"},
      {"1,2\n#DIV/0!,#DIV/0!\n", "line 2, column"},
      {",a,y\n0,1,2\nTotal,1,2\n", "line 3: 'Total' looks like a row of totals"},
      {",2,3\n1,2,3\n", "line 2, column 1: this column is empty in line 1"},
      {"1,2,3,oops\n4,5,6,7\n", "line 1, column 4"},
      {"PK\x03\x04", "save a spreadsheet as CSV"},
  }));
  const std::string& content = text;
  const std::string& expected = phrase;
  CAPTURE(content);
  CHECK_REFUSED(samples_of(content), expected);
}

TEST_CASE("a later cell settles what a comma before three digits means") {
  CHECK(samples_of("1,234;1\n0,5;2\n").inputs == exact_list({"1.234", "0.5"}));
  CHECK(samples_of("\"1,234\",1\n0.5,2\n").inputs == exact_list({"1234", "0.5"}));
}

TEST_CASE("the label is the last column unless it is named, and may be absent") {
  const std::string text = "id,Y,x\n1,2,3\n4,5,6\n";
  CHECK(samples_of(text).labels == exact_list({"3", "6"}));
  CHECK(samples_of(text, {.label = "y"}).inputs == exact_list({"1", "3", "4", "6"}));
  CHECK(samples_of(text, {.label = "2", .ignored = "id"}).inputs == exact_list({"3", "6"}));
  CHECK(samples_of(text, {.label = "x,id"}, {.outputs = 2}).labels == exact_list({"3", "1", "6", "4"}));
  CHECK(samples_of("x,y,note\n1,2,\n3,4,late", {.ignored = "note"}).labels == exact_list({"2", "4"}));
  CHECK(samples_of(text, {.limit = 1}).labels == exact_list({"3"}));
  CHECK(samples_of(text, {.label = "none"}).labels.empty());
  CHECK(samples_of(text, {}, {.inputs = 3}).labels.empty());
  CHECK(samples_of("0,1,2,label\n5,6,7,8\n", {.label = "label"}).inputs == exact_list({"5", "6", "7"}));
  CHECK(samples_of("Year,2024\nx,y\n1,2", {.skip = 1}).labels == exact_list({"2"}));
  CHECK(samples_of("1,2,0", {}, {.inputs = 2, .outputs = 3, .class_labels = true}).labels == exact_list({"0"}));
  CHECK_REFUSED(samples_of(text, {.label = "z"}), "no column 'z': the header has 'id', 'Y', 'x'");
  CHECK_REFUSED(samples_of(text, {}, {.inputs = 1}), "line 2 has 3 columns, but a sample has 1 input");
  CHECK_REFUSED(samples_of(text, {}, {.inputs = 3, .labels_required = true}), "labels are needed");
}

TEST_CASE("names that a network was trained on choose the columns") {
  const DataNeeds needs{.inputs = 2, .columns = parse_csv("y,a,b\n1,2,3", {.label = "y"}).reading.names()};
  REQUIRE(needs.columns == ColumnNames{{"a", "b"}, {"y"}});
  for (const char* text : {"y,a,b\n1,2,3", "B,id,Y,A\n3,x,1,2", "# b,a,y\n3 2 1", "b;a;y\n3,2,1", "2,3,1"}) {
    CAPTURE(text);
    CHECK(samples_of(text, {}, needs).inputs == exact_list({"2", "3"}));
    CHECK(samples_of(text, {}, needs).labels == exact_list({"1"}));
  }
  CHECK(samples_of("id,b,a\n7,3,2", {}, needs).labels.empty());
  CHECK(samples_of("b,a,target\n3,2,1", {}, needs).labels.empty());
  CHECK(samples_of("p,q,r\n2,3,1", {.skip = 1}, needs).inputs == exact_list({"2", "3"}));
  CHECK_REFUSED(samples_of("b,c,y\n3,2,1", {}, needs), "inputs are 'a', 'b', but the header has 'b', 'c', 'y'");
  CHECK_REFUSED(samples_of("# p q r\n2 3 1", {}, needs), "the header has 'p', 'q', 'r'");
  CHECK_REFUSED(samples_of("b (m) a (m) y\n3 2 1", {}, needs), "the header in line 1 has 5");
  CHECK_REFUSED(samples_of("a,b,id,y\n2,3,7,1\n2,7,1", {}, needs), "line 3 has 3 columns");
  CHECK_REFUSED(samples_of("a,b,y,id\n2,3,1,7\n2,1,8", {}, needs), "line 3 has 3 columns");
  CHECK_REFUSED(samples_of("b,a,target\n3,2,1", {}, {.labels_required = true, .columns = needs.columns}),
                "labels are 'y', but the header has 'b', 'a', 'target'");
  CHECK_REFUSED(samples_of("p,q,id\n0,1,1", {}, {.inputs = 2, .columns = {{}, {"y"}}}), "labels are 'y'");
}

TEST_CASE("only a column of remarks is left out, and only if the others fit the model exactly") {
  const std::string text = "a,note,b,y\n1,first,2,3\n4,,5,6\n";
  CHECK(samples_of(text, {}, {.inputs = 2}).inputs == exact_list({"1", "2", "4", "5"}));
  CHECK(samples_of(text, {}, {.inputs = 2}).labels == exact_list({"3", "6"}));
  for (const char* shifting : {"id,a,b,species\n1,5,3,setosa", "842302,M,17.99,1.2", "name,age,sex,y\nann,3,F,1"}) {
    CHECK_REFUSED(samples_of(shifting, {}, {.inputs = 2}), "--ignore");
  }
  CHECK(samples_of("a,b,note,year\n1,2,new,2020", {}, {.inputs = 2, .columns = {{"a", "b"}, {"y"}}}).labels.empty());
  CHECK_REFUSED(samples_of(text), "column 2 ('note'): \"first\" is not a number");
  CHECK_REFUSED(samples_of(text, {}, {.inputs = 3}), "To leave out the column, give --ignore");
  CHECK_REFUSED(samples_of("0,cat\n1,dog", {.image = {1, 1}}, {.images = true}), "--classes");
}

TEST_CASE("a sample that looks like a header of numbers is kept") {
  const DataOptions options{.classes = {"cat", "dog"}};
  for (const char* text : {"a,b,c,kind\n1,2,3,cat\n4,5,6,dog\n7,8,9,dog", "1,2,3,cat\n4,5,6,dog\n7,8,9,cat",
                           "Data of 2020\n0,1,2,kind\n1,2,3,cat\n4,5,6,dog\n7,8,9,dog"}) {
    CAPTURE(text);
    CHECK(samples_of(text, options).inputs == exact_list({"1", "2", "3", "4", "5", "6", "7", "8", "9"}));
  }
}

TEST_CASE("a header of numbers is not taken for a sample") {
  CHECK(samples_of("# by pandas, 3 features, 1 row, v1\n,0,1,2\nann,7,8,9", {}, {.inputs = 3}).inputs ==
        exact_list({"7", "8", "9"}));
  CHECK_REFUSED(samples_of("Time,Sensor,Sensor,Sensor\ns,1,2,3\n0,7,8,9", {.ignored = "time"}), "line 2: this may be");
  CHECK_REFUSED(samples_of(",x,x,x\nrow,0,1,2\nA,7,8,9", {}, {.inputs = 3}), "line 2: this may be a sample");
  CHECK_REFUSED(samples_of("a,b,c,y\n1,2,3,high\n4,5,6,7"), "line 2, column 4");
}

TEST_CASE("a header that contradicts the columns' positions is refused") {
  CHECK_REFUSED(samples_of("y,x\n1,2"), "the last column or column 1 ('y')");
  CHECK_REFUSED(samples_of("Label,p1,p2\n1,0,0", {.image = {1, 2}}, {.images = true}), "column 1 ('Label')");
  CHECK_REFUSED(samples_of("x2,x1,y\n1,2,3", {}, {.inputs = 2}), "column 2 ('x1') is out of order");
  for (const char* header :
       {"x,y,z", "y,x,label", "x9,x10,y", "x10,x9,y", "b1,a2,c", "lag_2,lag_1,y", "t-2,t-1,t", "PM25,PM10,aqi"}) {
    CAPTURE(header);
    CHECK(samples_of(header + "\n1,2,3"s, {}, {.inputs = 2}).labels == exact_list({"3"}));
  }
  CHECK(samples_of("y,x\n1,2", {.label = "x"}).labels == exact_list({"2"}));
}

TEST_CASE("decimals are exact unless they are declared to be doubles") {
  CHECK(samples_of("0.1,1e-400").inputs[0].to_rational() == Rational(1, 10));
  CHECK(samples_of("0.1,1e-400").labels[0].sign() == 1);
  CHECK(samples_of("0,1;1", {.numbers = Numbers::binary64}).inputs[0] == Exact(0.1));
}

TEST_CASE("images in a table are checked, chosen by class and pooled exactly") {
  const DataNeeds images{.images = true};
  const Samples<Exact> samples = samples_of("0,0,0,0,cow\n0.1,0.2,1/3,1,Dog\n1,1,1,1,cat\n",
                                            {.image = {2, 2}, .classes = {"cat", "dog"}, .pool = 2}, images);
  CHECK(samples.inputs == exact_list({"49/120", "1"}));
  CHECK(samples.labels == exact_list({"1", "0"}));
  CHECK(samples.image == ImageSize{1, 1});
  CHECK_REFUSED(samples_of("0,1.00000000000000000001,1", {.image = {1, 2}}, images), "line 1, column 2: the pixel");
  CHECK_REFUSED(samples_of("-1e-999,1,1", {.image = {1, 2}}, images), "line 1, column 1: the pixel");
  CHECK_REFUSED(samples_of("0,1,1\n0,1,2", {.image = {1, 2}}, images), "line 2, column 3: the label '2'");
  CHECK_REFUSED(samples_of("0,1,1", {}, images), "--image");
  CHECK_REFUSED(samples_of("0,1,1", {.image = {1, 2}, .classes = {"1", "3"}}, images), "no sample has the label '3'");
}

TEST_CASE("written samples read back exactly") {
  const Samples<Exact> samples{{Exact(0.1), Exact::parse("1/3"), Exact(-7), Exact::parse("1e400")},
                               {Exact(1), Exact(0.3)}};
  const Samples<Exact> again = samples_of(to_csv(samples, 2));
  CHECK(again.inputs == samples.inputs);
  CHECK(again.labels == samples.labels);
}

TEST_CASE("a large table reads alike on one thread and on several", "[threads]") {
  const auto large_table = [](const std::string& note) {
    std::string text = "x,y,note\n";
    for (int i = 1; i <= 30'000; ++i) {
      text += std::to_string(i) + ".5," + std::to_string(i % 3) + "," + (i > 20'000 ? note : "") + "\n";
      if (i % 9000 == 0) text += "# a comment\n";
    }
    return text;
  };
  const std::string text = large_table(GENERATE("plain", "\"a line\n1,2,and another\""));
  DataOptions options = GENERATE(DataOptions{.ignored = "3"}, DataOptions{.classes = {"2", "1"}, .ignored = "3"},
                                 DataOptions{.limit = 12'345, .ignored = "3"});
  const DataFile several = parse_csv(text, options);
  options.threads = 1;
  const DataFile one = parse_csv(text, options);
  CHECK(one.reading.samples + one.reading.other_classes == std::min<std::size_t>(options.limit, 30'000));
  CHECK((several.samples.inputs == one.samples.inputs && several.samples.labels == one.samples.labels));
  CHECK(several.reading.lines_left_out == one.reading.lines_left_out);
  CHECK(several.reading.other_classes == one.reading.other_classes);

  std::string damaged = text;
  damaged.replace(damaged.find("\n15000.5"), 2, "\n?");
  CHECK_REFUSED(parse_csv(damaged, {.ignored = "3"}), "line 15002, column 1");
  CHECK(parse_csv(damaged, {.limit = 14'999, .ignored = "3"}).reading.reached_limit);
}

TEST_CASE("a table just past a limit is refused") {
  std::string title;
  for (int line = 0; line < 1000; ++line) title += "text\n";
  CHECK(samples_of(title + "0.5,2").labels.size() == 1);
  CHECK_REFUSED(samples_of(title + "text\n0.5,2"), "line 1001: no row of numbers");
  CHECK_REFUSED(samples_of(std::string(std::size_t{1} << 22, ',') + "1"), "more than 4194304 columns");
}

TEST_CASE("IDX bytes are pixels k/255, with classes, a limit and pooling") {
  const DataNeeds images{.images = true};
  const Samples<Exact> first = parse_idx(three_images, three_labels, {.limit = 1}).samples;
  CHECK(first.inputs == exact_list({"0", "1/5", "2/5", "1"}));
  CHECK(first.labels == exact_list({"7"}));

  const Samples<Exact> pair = parse_idx(three_images, three_labels, {.classes = {"5", "2"}, .pool = 2}, images).samples;
  CHECK(pair.inputs == exact_list({"10/1020", "1"}));
  CHECK(pair.labels == exact_list({"1", "0"}));
  CHECK(pair.image == ImageSize{1, 1});
  CHECK(parse_idx(three_images, three_labels, {.classes = {"5", "2"}, .limit = 1}).samples.inputs[0] ==
        Exact::parse("1/255"));
}

TEST_CASE("a wrong IDX file is refused before anything is allocated") {
  CHECK_REFUSED(parse_idx(three_images.substr(0, 20), ""), "cut off");
  CHECK_REFUSED(parse_idx(three_images.substr(0, 9), ""), "cut off");
  CHECK_REFUSED(parse_idx(idx_file({0xFFFFFFFF, 0xFFFFFFFF, 0xFFFFFFFF}, "a"), ""), "cut off");
  CHECK_REFUSED(parse_idx(idx_file({0xFFFFFFFF, 0, 1}, ""), ""), "each side");
  CHECK_REFUSED(parse_idx(idx_file({1, 1, 16385}, std::string(16385, 'a')), ""), "from 1 to 16384");
  CHECK_REFUSED(parse_idx(three_labels, ""), "holds labels");
  CHECK_REFUSED(parse_idx(three_images, idx_file({2}, "\1\1")), "3 images need 1 label each");
  CHECK_REFUSED(parse_idx(three_images, three_labels, {}, {.images = true}), "image 1: the label '7'");
  CHECK_REFUSED(parse_idx(three_images, "", {.pool = 3}), "does not divide");
  CHECK_REFUSED(parse_idx(three_images, "", {}, {.labels_required = true}), "--labels");
}

TEST_CASE("gzipped files are unpacked, and IDX labels are found beside their images") {
  const ScratchFolder folder;
  write_gzipped(folder.path("t-images-idx3-ubyte.gz"), three_images);
  folder.write("t-labels-idx1-ubyte", three_labels);
  CHECK(read_samples(folder.path("t-images-idx3-ubyte.gz")).labels == exact_list({"7", "2", "5"}));

  write_gzipped(folder.path("table.csv.gz"), "1,2\n");
  CHECK(read_samples(folder.path("table.csv.gz")).labels == exact_list({"2"}));
  const std::string whole = folder.read("table.csv.gz");
  CHECK(read_samples(folder.write("twice.gz", whole + whole)).labels == exact_list({"2", "2"}));
  CHECK_REFUSED(read_samples(folder.write("more.gz", whole + "3,4\n")), "follow the gzip data");
  CHECK_REFUSED(read_samples(folder.write("cut.gz", whole.substr(0, whole.size() - 3))), "damaged or cut off");
}
