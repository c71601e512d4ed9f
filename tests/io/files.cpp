#include "squasher/io/files.hpp"

#include <unistd.h>

#include "squasher/io/case_file.hpp"
#include "squasher/io/model_file.hpp"
#include "squasher/io/samples.hpp"
#include "support/refusal.hpp"
#include "support/scratch_folder.hpp"

using namespace squasher;
namespace fs = std::filesystem;

TEST_CASE("several files are written together or not at all") {
  const ScratchFolder folder;
  const std::string old = folder.write("a", "old");
  fs::create_directory(folder.path("taken"));
  CHECK_REFUSED(write_files({{old, "new"}, {folder.path("taken"), "new"}}), "is a folder");
  CHECK_REFUSED(write_files({{old, "new"}, {folder.path("a/b"), "new"}}), "cannot write");
  CHECK_REFUSED(write_files({{old, "new"}, {folder.path(std::string(300, 'n')), "new"}}), "cannot write");
  CHECK(folder.read("a") == "old");
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 2);

  fs::create_symlink(old, folder.path("link"));
  fs::permissions(old, fs::perms::owner_read | fs::perms::owner_write);
  write_files({{folder.path("link"), "new"}, {folder.path("made/b"), "other"}});
  CHECK(read_file(old) == "new");
  CHECK(fs::is_symlink(folder.path("link")));
  CHECK(fs::status(old).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(read_file(folder.path("made/b")) == "other");
}

TEST_CASE("a link to a file that is not there yet stays a link") {
  const ScratchFolder folder;
  fs::create_symlink("made/target", folder.path("inner"));
  fs::create_symlink("inner", folder.path("outer"));
  write_file(folder.path("outer"), "new");
  CHECK((fs::is_symlink(folder.path("outer")) && fs::is_symlink(folder.path("inner"))));
  CHECK(folder.read("made/target") == "new");
  fs::create_symlink("loop", folder.path("loop"));
  CHECK_REFUSED(write_file(folder.path("loop"), "new"), "symbolic links");
}

TEST_CASE("a writable file in a read-only folder is refused in advance") {
  const ScratchFolder folder;
  const std::string file = folder.write("file", "old");
  fs::permissions(file, fs::perms(0666));
  fs::permissions(folder.path(), fs::perms(0555));
  const uid_t user = geteuid();
  constexpr uid_t nobody = 65534;
  const bool is_bound = user != 0 || seteuid(nobody) == 0;  // Permissions do not bind root.
  const std::string said = refusal([&] { check_writable(file); });
  REQUIRE(seteuid(user) == 0);
  fs::permissions(folder.path(), fs::perms::owner_all);
  if (is_bound) {
    CHECK_THAT(said, ContainsSubstring("no file can be made in"));
  } else {
    WARN("SKIPPED: root cannot become another user here");
  }
}

TEST_CASE("a file that cannot be read is named with the reason") {
  const ScratchFolder folder;
  CHECK_REFUSED(read_file(folder.path("absent")), "absent: No such file");
  CHECK_REFUSED(read_file(folder.path()), "Is a directory");
  fs::resize_file(folder.write("sparse", ""), max_file_bytes + 1);
  CHECK_REFUSED(read_file(folder.path("sparse")), "2 GiB");
}

TEST_CASE("an endless file is refused early") {
  CHECK_REFUSED(read_model("/dev/zero"), "neither a network file");
  CHECK_REFUSED(read_samples("/dev/zero"), "neither CSV text");
  CHECK_REFUSED(read_case("/dev/zero"), "16 MiB");
}
