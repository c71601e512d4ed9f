# Finds what squasher links to, for its own build and, once installed, for find_package(squasher).
# Nothing here stops: what is missing is added to the text `squasher_missing`, so that one message can name it all.

macro(squasher_note_missing name debian_package)
  string(APPEND squasher_missing "\n  ${name}: install ${debian_package} (Debian), or set ${name}_ROOT to its prefix")
endmacro()

# A package that CMake can find by itself. Further arguments go to find_package.
macro(squasher_find_package name debian_package)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    squasher_note_missing(${name} ${debian_package})
  endif()
endmacro()

# A library without CMake files, as the target squasher::<name>. With no further argument it is only a header.
function(squasher_find_library name debian_package header)
  if(TARGET squasher::${name})
    return()
  endif()
  find_path(${name}_INCLUDE_DIR ${header} HINTS ${${name}_ROOT} ENV ${name}_ROOT
            PATH_SUFFIXES include include/${CMAKE_LIBRARY_ARCHITECTURE})
  if(ARGN)
    find_library(${name}_LIBRARY NAMES ${ARGN} HINTS ${${name}_ROOT} ENV ${name}_ROOT PATH_SUFFIXES lib lib64)
  endif()
  mark_as_advanced(${name}_INCLUDE_DIR ${name}_LIBRARY)
  if(NOT ${name}_INCLUDE_DIR OR (ARGN AND NOT ${name}_LIBRARY))
    squasher_note_missing(${name} ${debian_package})
    set(squasher_missing "${squasher_missing}" PARENT_SCOPE)
    return()
  endif()
  add_library(squasher::${name} INTERFACE IMPORTED)
  target_include_directories(squasher::${name} INTERFACE ${${name}_INCLUDE_DIR})
  if(ARGN)
    target_link_libraries(squasher::${name} INTERFACE ${${name}_LIBRARY})
  endif()
endfunction()

macro(squasher_find_library_dependencies)
  squasher_find_library(GMP libgmp-dev gmp.h gmp)
  squasher_find_library(MPFR libmpfr-dev mpfr.h mpfr)
  squasher_find_package(Boost libboost-dev 1.74 CONFIG)
  squasher_find_package(fmt libfmt-dev)
  squasher_find_package(hwy libhwy-dev)
  squasher_find_package(TBB libtbb-dev CONFIG)
endmacro()

macro(squasher_find_io_dependencies)
  squasher_find_library(CSV libcsv-dev csv.h csv)
  squasher_find_package(ZLIB zlib1g-dev)
  squasher_find_package(Protobuf libprotobuf-dev)  # ONNX's files use its target without looking for it.
  squasher_find_package(ONNX libonnx-dev)
endmacro()
