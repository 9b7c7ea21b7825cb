include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tilia)
set(libraries tilia tilia_blas)
set(pc_names tilia tilia-ublas tilia-viennacl tilia-blas)
if(TILIA_MPI)
  list(APPEND libraries tilia_mpi)
  list(APPEND pc_names tilia-mpi)
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_flags)
  list(JOIN mpi_flags " " mpi_flags)
  list(JOIN MPI_CXX_LIBRARIES " " mpi_libraries)
endif()
install(TARGETS ${libraries} EXPORT tilia-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
install(EXPORT tilia-targets NAMESPACE tilia:: DESTINATION ${package_dir})
write_basic_package_version_file(tilia-config-version.cmake COMPATIBILITY SameMinorVersion)
configure_file(package/tilia-config.cmake.in tilia-config.cmake @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tilia-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/tilia-config-version.cmake
        DESTINATION ${package_dir})

# Paths are relative to the file itself, so that it holds under any prefix.
file(RELATIVE_PATH include_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(name IN LISTS pc_names)
  configure_file(package/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
