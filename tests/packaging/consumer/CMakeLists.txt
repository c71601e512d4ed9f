# A user's project: against an installed squasher, or with -DFETCHCONTENT_SOURCE_DIR_SQUASHER=CHECKOUT as a subproject.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(FETCHCONTENT_SOURCE_DIR_SQUASHER)
  include(FetchContent)
  FetchContent_Declare(squasher)
  FetchContent_MakeAvailable(squasher)
else()
  find_package(squasher 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE squasher::squasher)
