# Every public header compiles alone, and all compile together: two types of one name would corrupt memory.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*.hpp)
add_library(test_headers OBJECT)
foreach(header ${headers})
  file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
  target_sources(test_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  string(APPEND all_headers "#include <${header}>\n")
endforeach()
file(CONFIGURE OUTPUT all_headers.cpp CONTENT "${all_headers}")
target_sources(test_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp)
set_target_properties(test_headers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(test_headers PRIVATE squasher::squasher Eigen3::Eigen)

# Here the consumer is only checked to compile. The tests below build it as a user would.
add_library(test_consumer OBJECT consumer/main.cpp)
target_link_libraries(test_consumer PRIVATE squasher::squasher)

if(NOT SQUASHER_INSTALL)
  return()
endif()

function(packaging_test scenario name)
  add_test(NAME "packaging: ${name}" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scenarios ${scenario} ${PROJECT_BINARY_DIR})
  set(environment "CXX=${CMAKE_CXX_COMPILER}" "CXXFLAGS=${CMAKE_CXX_FLAGS}" "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
                  "MPFR_HEADERS=${MPFR_INCLUDE_DIR}" "LIBDIR=${CMAKE_INSTALL_LIBDIR}")
  set_tests_properties("packaging: ${name}" PROPERTIES ENVIRONMENT "${environment}" ${ARGN})
endfunction()

packaging_test(install_and_move "the program runs from a moved install" FIXTURES_SETUP installed)
packaging_test(core_only "the library needs no file-format package" FIXTURES_REQUIRED installed)
packaging_test(hidden_mpfr "a missing MPFR is named, and MPFR_ROOT finds it" FIXTURES_REQUIRED installed)
packaging_test(misuse "comparing enclosures with < says what to write" FIXTURES_REQUIRED installed)
packaging_test(pkg_config "pkg-config gives working flags" FIXTURES_REQUIRED installed)
packaging_test(examples "the examples build against the moved install" FIXTURES_REQUIRED installed)
packaging_test(float_flags "flags that change the arithmetic of doubles stop the build")
packaging_test(subproject "as a subproject it has the same targets, and no tests or file formats")
