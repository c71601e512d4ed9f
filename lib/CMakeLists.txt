include(cmake/squasher-network.cmake)

add_library(squasher_fixed INTERFACE)
add_library(squasher::fixed ALIAS squasher_fixed)
set_target_properties(squasher_fixed PROPERTIES EXPORT_NAME fixed)
target_include_directories(squasher_fixed INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(squasher_fixed INTERFACE cxx_std_20)
if(NOT SQUASHER_BUILD_LIBRARY)
  return()
endif()

# The sources under the given folders.
function(squasher_sources result)
  list(TRANSFORM ARGN APPEND "/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# The library squasher::<component>, from the given folders.
function(squasher_library target component)
  squasher_sources(sources ${ARGN})
  add_library(${target} ${sources})
  add_library(squasher::${component} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${component} VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} INSTALL_RPATH "$ORIGIN")
endfunction()

squasher_library(squasher squasher simd scalars networks evaluate search regions learning prover theory embedded)
target_include_directories(squasher PRIVATE .)
target_link_libraries(squasher PUBLIC squasher::fixed squasher::MPFR squasher::GMP Boost::headers fmt::fmt
                               PRIVATE hwy::hwy TBB::tbb $<BUILD_INTERFACE:squasher::RANDOM123>
                                       $<BUILD_INTERFACE:squasher::PEGTL>)
# Instrumenting the unrolled limb products takes many minutes. Sanitizers see the same code on single numbers.
set_source_files_properties(evaluate/kernels/floating_kernels.cpp evaluate/kernels/far_kernels.cpp
                            PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
# ThreadSanitizer would take oneTBB's own hand-overs for races. This file tells it the order instead.
set_source_files_properties(evaluate/threads.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
set_source_files_properties(regions/relaxed_graph.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd)

squasher_library(squasher_proofs proofs ${PROJECT_SOURCE_DIR}/proofs)
set(tables ${PROJECT_SOURCE_DIR}/proofs/coq/claims.tsv ${PROJECT_SOURCE_DIR}/docs/errata.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
file(READ ${PROJECT_SOURCE_DIR}/proofs/coq/claims.tsv formal_claims)
file(READ ${PROJECT_SOURCE_DIR}/docs/errata.md errata_page)
configure_file(cmake/tables.cpp.in tables.cpp @ONLY)
target_sources(squasher_proofs PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/tables.cpp)
target_include_directories(squasher_proofs PRIVATE ${PROJECT_SOURCE_DIR}/proofs)
target_link_libraries(squasher_proofs PUBLIC squasher::squasher)

if(SQUASHER_BUILD_IO)
  squasher_library(squasher_io io io)
  target_include_directories(squasher_io PRIVATE .)
  target_link_libraries(squasher_io PUBLIC squasher::squasher PRIVATE ZLIB::ZLIB onnx_proto squasher::CSV
                                    $<BUILD_INTERFACE:squasher::PEGTL>)

  squasher_sources(sources cli)
  add_executable(squasher_program ${sources})
  file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(squasher_program PROPERTIES OUTPUT_NAME squasher
                        INSTALL_RPATH "$<$<BOOL:${BUILD_SHARED_LIBS}>:$ORIGIN/${libraries}>")
  target_include_directories(squasher_program PRIVATE .)
  target_compile_definitions(squasher_program PRIVATE SQUASHER_VERSION="${PROJECT_VERSION}")
  target_link_libraries(squasher_program PRIVATE squasher::io squasher::proofs CLI11::CLI11 OpenSSL::Crypto)
endif()
