include(Catch)

add_library(squasher_test_support INTERFACE)
target_include_directories(squasher_test_support INTERFACE . ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(squasher_test_support INTERFACE squasher::squasher nlohmann_json::nlohmann_json hwy::hwy
                                                       squasher::ARB squasher::FLINT squasher::MPFI)

add_custom_target(test_programs)

# One test program per folder: tests/NAME/*.cpp becomes test_NAME. A folder's extra.cmake adds what only it needs.
foreach(folder core simd scalars networks evaluate search regions kernels learning prover theory embedded proofs io cli threads)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${folder} ${sources})
  add_dependencies(test_programs test_${folder})
  target_link_libraries(test_${folder} PRIVATE squasher_test_support Catch2::Catch2WithMain)
  include(${CMAKE_CURRENT_SOURCE_DIR}/${folder}/extra.cmake OPTIONAL)
  catch_discover_tests(test_${folder} TEST_PREFIX "${folder}: " WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                       PROPERTIES LABELS program SKIP_REGULAR_EXPRESSION "SKIPPED")
endforeach()

# One benchmark per file: tests/bench/NAME.cpp becomes bench_NAME.
file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
foreach(source ${benchmarks})
  cmake_path(GET source STEM name)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE squasher_test_support squasher::io onnx_proto)
  target_compile_definitions(bench_${name} PRIVATE SQUASHER_PROGRAM="$<TARGET_FILE:squasher_program>")
endforeach()

add_subdirectory(coq)
add_subdirectory(docs)
add_subdirectory(fuzz)
add_subdirectory(packaging)
