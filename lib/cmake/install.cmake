# The install rules, the CMake and pkg-config packages, and the Debian package. No installed file names its prefix.

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/squasher)

function(squasher_install target component)
  install(TARGETS ${target} EXPORT squasher_${component})
  install(EXPORT squasher_${component} NAMESPACE squasher:: FILE ${component}-targets.cmake DESTINATION ${package_folder})
endfunction()

# <pc_name>.pc. Users of a static library also link what is in the last two arguments.
function(squasher_install_pc pc_name target pc_requires static_requires static_libs)
  set(pc_libs -l${target})
  if(NOT BUILD_SHARED_LIBS)
    string(STRIP "${pc_requires} ${static_requires}" pc_requires)
    string(STRIP "${pc_libs} ${static_libs}" pc_libs)
  endif()
  file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/squasher.pc.in ${pc_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

squasher_install(squasher_fixed fixed)
set(debian_packages "")
if(TARGET squasher)
  squasher_install(squasher squasher)
  squasher_install_pc(squasher squasher "mpfr gmp fmt" "libhwy tbb" "")
  list(APPEND debian_packages libmpfr-dev libgmp-dev "libboost-dev | libboost1.81-dev" libfmt-dev libhwy-dev libtbb-dev)
  squasher_install(squasher_proofs proofs)
  squasher_install_pc(squasher-proofs squasher_proofs squasher "" "")
endif()
if(TARGET squasher_io)
  squasher_install(squasher_io io)
  squasher_install_pc(squasher-io squasher_io squasher "zlib protobuf" "-lonnx_proto -lcsv")
  install(TARGETS squasher_program)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcsv-dev, zlib1g-dev, libprotobuf-dev, libonnx-dev")
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/squasher-config-version.cmake COMPATIBILITY SameMinorVersion
                                 ARCH_INDEPENDENT)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/squasher-config.cmake ${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake
              ${CMAKE_CURRENT_LIST_DIR}/squasher-network.cmake
              ${PROJECT_BINARY_DIR}/squasher-config-version.cmake DESTINATION ${package_folder})
install(DIRECTORY include/squasher TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)
# The manual keeps its links.
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The squasher project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  list(JOIN debian_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
  include(CPack)
endif()
