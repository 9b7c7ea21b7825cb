# The <boost/numeric/ublas/...> headers, which must come before Boost's. Every one of its paths exists,
# so that none is taken from there, and each gives the whole layer.
include(GNUInstallDirs)
set(ublas_headers ${PROJECT_BINARY_DIR}/include/tilia-ublas)
add_library(tilia_ublas INTERFACE)
add_library(tilia::ublas ALIAS tilia_ublas)
set_target_properties(tilia_ublas PROPERTIES EXPORT_NAME ublas)
target_include_directories(tilia_ublas INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/tilia-ublas>
                           $<BUILD_INTERFACE:${ublas_headers}>)
target_link_libraries(tilia_ublas INTERFACE tilia)
install(TARGETS tilia_ublas EXPORT tilia-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tilia-ublas)
install(DIRECTORY ${ublas_headers} TYPE INCLUDE)

function(add_ublas_headers folder)
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT ${ublas_headers}/boost/numeric/ublas/${folder}/${name}.hpp
         CONTENT "#include <boost/numeric/ublas/tilia.hpp>\n")
  endforeach()
endfunction()

add_ublas_headers(. assignment banded blas doxydoc exception expression_types functional fwd hermitian io lu matrix
  matrix_expression matrix_proxy matrix_sparse matrix_vector opencl operation operation_blocked operation_sparse
  operations storage storage_sparse symmetric tags tensor traits triangular vector vector_expression vector_of_vector
  vector_proxy vector_sparse)
add_ublas_headers(detail concepts config definitions documentation duff iterator matrix_assign raw returntype_deduction
  temporary vector_assign)
add_ublas_headers(experimental sparse_view)
add_ublas_headers(opencl elementwise library matrix misc operations prod transpose vector)
add_ublas_headers(operation begin c_array end num_columns num_rows size)
add_ublas_headers(tensor algorithms expression expression_evaluation extents functions index multi_index
  multi_index_utility multiplication operators_arithmetic operators_comparison ostream storage_traits strides tensor)
add_ublas_headers(traits c_array const_iterator_type iterator_type)
