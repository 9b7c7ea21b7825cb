# The <boost/numeric/ublas/...> headers. Each gives the whole layer.
add_layer(ublas)

function(add_ublas_headers folder)
  add_layer_headers(ublas boost/numeric/ublas/${folder} "#include <boost/numeric/ublas/tilia.hpp>\n" ${ARGN})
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
