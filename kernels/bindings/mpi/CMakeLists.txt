add_library(tilia_mpi grid.cpp matrix.cpp $<TARGET_OBJECTS:tilia_gemm_symbols>)
add_library(tilia::mpi ALIAS tilia_mpi)
set_target_properties(tilia_mpi PROPERTIES EXPORT_NAME mpi POSITION_INDEPENDENT_CODE ON
                      VERSION ${PROJECT_VERSION} SOVERSION ${tilia_abi} INSTALL_RPATH $ORIGIN)
target_link_libraries(tilia_mpi PUBLIC tilia MPI::MPI_CXX ${SCALAPACK_LIBRARY}
                      PRIVATE $<BUILD_INTERFACE:tilia_internals> ${CMAKE_DL_LIBS})
# Only ScaLAPACK calls the GEMM symbols, so nothing else would draw them out of a static library.
target_link_options(tilia_mpi INTERFACE LINKER:--undefined=dgemm_)
