cmake_minimum_required(VERSION 3.25)
project(squasher VERSION 0.1.0 DESCRIPTION "Sigmoid networks with proven error bounds" LANGUAGES C CXX)

option(SQUASHER_BUILD_LIBRARY "Build more than the header-only squasher::fixed" ON)
option(SQUASHER_BUILD_IO "Build the file formats and the program" ${PROJECT_IS_TOP_LEVEL})
option(SQUASHER_BUILD_TESTS "Build the tests, the benchmarks and the examples" OFF)
option(SQUASHER_BUILD_FUZZERS "With the tests and clang, link the libFuzzer programs" OFF)
option(SQUASHER_INSTALL "Make the install rules" ${PROJECT_IS_TOP_LEVEL})
option(SQUASHER_WARNINGS_AS_ERRORS "Stop at the first compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)  # The static library can go into somebody's shared one.

# No bound survives reassociation or a multiply-add that the compiler fuses on its own.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-semantic-interposition -Wall -Wextra -Wshadow -Wno-psabi
                    $<$<CONFIG:>:-O2> $<$<BOOL:${SQUASHER_WARNINGS_AS_ERRORS}>:-Werror>)
if(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options(-fno-lto)  # Inlined into a parent's functions, our arithmetic would come under its flags.
endif()

if(SQUASHER_BUILD_TESTS AND NOT (SQUASHER_BUILD_LIBRARY AND SQUASHER_BUILD_IO))
  message(FATAL_ERROR "SQUASHER_BUILD_TESTS needs SQUASHER_BUILD_LIBRARY and SQUASHER_BUILD_IO to be ON.")
endif()

include(GNUInstallDirs)
include(lib/cmake/dependencies.cmake)
include(lib/cmake/build_dependencies.cmake)
add_subdirectory(lib)
if(SQUASHER_INSTALL)
  include(lib/cmake/install.cmake)
endif()
if(SQUASHER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
    include(lib/cmake/sanitize.cmake)
  endif()
endif()
