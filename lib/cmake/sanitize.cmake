# Makes the sanitizer builds quick enough for CI. Only the arithmetic is optimised, and the standard library and Catch2
# are parsed once per target.
set(common_headers <algorithm> <filesystem> <functional> <map> <memory> <optional> <ostream> <ranges> <span> <variant>
                   <vector> <fmt/format.h>)
foreach(target squasher squasher_io squasher_proofs squasher_program)
  target_precompile_headers(${target} PRIVATE ${common_headers})
endforeach()
target_compile_options(squasher PRIVATE -O1)

get_target_property(programs test_programs MANUALLY_ADDED_DEPENDENCIES)
foreach(target ${programs})
  target_precompile_headers(${target} PRIVATE ${common_headers} <nlohmann/json.hpp> ${PROJECT_SOURCE_DIR}/tests/support/catch.hpp)
endforeach()

# A precompiled header does not serve files that have flags of their own.
foreach(target squasher ${programs})
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    get_source_file_property(flags ${source} TARGET_DIRECTORY ${target} COMPILE_OPTIONS)
    if(flags)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endforeach()
