# squasher_add_network(NAME MODEL file BOX LO:HI[,LO:HI...] [OPTIONS ...])
#
# Makes NAME a static C library with NAME_run and NAME_selftest. The build runs `squasher quantize`, and again when the
# model or an option changes. The files, with the certificate, go to the folder NAME in the current build folder.
# The program runs on the host, so a cross build finds it on the PATH, or takes it from SQUASHER_EXECUTABLE.
function(squasher_add_network name)
  cmake_parse_arguments(PARSE_ARGV 1 network "" "MODEL;BOX" OPTIONS)
  if(NOT DEFINED network_MODEL OR NOT DEFINED network_BOX OR network_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "write squasher_add_network(${name} MODEL file BOX LO:HI [OPTIONS ...])")
  endif()
  if(TARGET squasher_program AND NOT CMAKE_CROSSCOMPILING)
    set(program squasher_program)
  else()
    find_program(SQUASHER_EXECUTABLE squasher REQUIRED NO_CMAKE_FIND_ROOT_PATH
                 HINTS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../bin ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../../bin)
    set(program ${SQUASHER_EXECUTABLE})
  endif()

  get_filename_component(model ${network_MODEL} ABSOLUTE)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(sources ${folder}/${name}.h ${folder}/${name}.c ${folder}/${name}_selftest.c)
  add_custom_command(OUTPUT ${sources} ${folder}/${name}.json
                     COMMAND ${program} quantize ${model} --box=${network_BOX} --name ${name} -o ${folder} ${network_OPTIONS}
                     DEPENDS ${program} ${model} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${folder})
  target_compile_features(${name} PUBLIC c_std_99)
endfunction()
