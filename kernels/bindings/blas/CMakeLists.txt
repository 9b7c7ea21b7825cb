# tilia::mpi has these symbols too, so that ScaLAPACK's calls use the program's own devices.
add_library(tilia_gemm_symbols OBJECT gemm.cpp next.cpp symbols.cpp threshold.cpp)
set_target_properties(tilia_gemm_symbols PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(tilia_gemm_symbols PRIVATE tilia tilia_internals)

add_library(tilia_blas SHARED $<TARGET_OBJECTS:tilia_gemm_symbols>)
add_library(tilia::blas ALIAS tilia_blas)
set_target_properties(tilia_blas PROPERTIES EXPORT_NAME blas VERSION ${PROJECT_VERSION} SOVERSION ${tilia_abi}
                      INSTALL_RPATH $ORIGIN)
target_include_directories(tilia_blas INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(tilia_blas PRIVATE tilia ${CMAKE_DL_LIBS})
target_link_options(tilia_blas PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
