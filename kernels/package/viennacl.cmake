# The <viennacl/...> headers. Each gives the whole layer.
add_layer(viennacl OpenCL::OpenCL)

function(add_viennacl_headers folder)
  add_layer_headers(viennacl viennacl/${folder} "#include <viennacl/forwards.h>\n" ${ARGN})
endfunction()

# Programs rely on these to include uBLAS.
add_layer_headers(viennacl viennacl/linalg [[
#include <viennacl/forwards.h>
#if __has_include(<boost/numeric/ublas/io.hpp>)
#include <boost/numeric/ublas/io.hpp>
#include <boost/numeric/ublas/matrix.hpp>
#include <boost/numeric/ublas/vector.hpp>
#endif
]] qr-method qr-method-common spai svd)

add_viennacl_headers(. circulant_matrix compressed_compressed_matrix compressed_matrix context coordinate_matrix
  ell_matrix fft hankel_matrix hyb_matrix matrix matrix_proxy range scalar slice sliced_ell_matrix toeplitz_matrix
  vandermonde_matrix vector vector_proxy version)
add_viennacl_headers(backend cpu_ram cuda mem_handle memory opencl util)
add_viennacl_headers(detail matrix_def vector_def)
add_viennacl_headers(device_specific execute execution_handler forwards.h lazy_program_compiler mapped_objects
  tree_parsing utils)
add_viennacl_headers(device_specific/builtin_database common matrix_product)
add_viennacl_headers(device_specific/builtin_database/devices/accelerator fallback)
add_viennacl_headers(device_specific/builtin_database/devices/cpu fallback)
add_viennacl_headers(device_specific/builtin_database/devices/gpu fallback)
add_viennacl_headers(device_specific/builtin_database/devices/gpu/amd/evergreen cedar cypress)
add_viennacl_headers(device_specific/builtin_database/devices/gpu/amd/northern_islands barts devastator scrapper)
add_viennacl_headers(device_specific/builtin_database/devices/gpu/amd/southern_islands tahiti)
add_viennacl_headers(device_specific/builtin_database/devices/gpu/amd/volcanic_islands hawaii)
add_viennacl_headers(device_specific/builtin_database/devices/gpu/nvidia/fermi geforce_gt_540m geforce_gtx_470
  geforce_gtx_580 tesla_c2050)
add_viennacl_headers(device_specific/builtin_database/devices/gpu/nvidia/kepler tesla_k20m)
add_viennacl_headers(device_specific/builtin_database/devices/gpu/nvidia/maxwell geforce_gtx_750_ti)
add_viennacl_headers(device_specific/builtin_database/devices/gpu/nvidia/tesla geforce_gtx_260)
add_viennacl_headers(device_specific/templates matrix_product_template template_base utils)
add_viennacl_headers(io matrix_market)
add_viennacl_headers(linalg amg amg_operations bicgstab bisect bisect_gpu cg circulant_matrix_operations direct_solve
  eig fft_operations gmres hankel_matrix_operations ichol ilu ilu_operations inner_prod iterative_operations
  jacobi_precond lanczos lu matrix_operations maxmin misc_operations mixed_precision_cg nmf norm_1 norm_2 norm_frobenius
  norm_inf power_iter prod qr row_scaling scalar_operations sparse_matrix_operations sum
  toeplitz_matrix_operations tql2 vandermonde_matrix_operations vector_operations)
add_viennacl_headers(linalg/cuda amg_operations bisect_kernel_calls bisect_kernel_large bisect_kernel_large_multi
  bisect_kernel_large_onei bisect_kernel_small bisect_util common direct_solve fft_operations ilu_operations
  iterative_operations matrix_operations matrix_operations_col matrix_operations_prod matrix_operations_row
  misc_operations nmf_operations scalar_operations sparse_matrix_operations sparse_matrix_operations_solve spgemm
  spgemm_rmerge vector_operations)
add_viennacl_headers(linalg/detail op_applier op_executor)
add_viennacl_headers(linalg/detail/amg amg_base)
add_viennacl_headers(linalg/detail/bisect bisect_kernel_calls bisect_large bisect_small config gerschgorin structs util)
add_viennacl_headers(linalg/detail/ilu block_ilu chow_patel_ilu common ilu0 ilut)
add_viennacl_headers(linalg/detail/spai block_matrix block_vector fspai qr small_matrix spai spai-dynamic spai-static
  spai_tag sparse_vector)
add_viennacl_headers(linalg/host_based amg_operations common direct_solve fft_operations ilu_operations
  iterative_operations matrix_operations misc_operations nmf_operations scalar_operations sparse_matrix_operations
  spgemm_vector vector_operations)
add_viennacl_headers(linalg/opencl amg_operations bisect_kernel_calls common direct_solve fft_operations ilu_operations
  iterative_operations matrix_operations misc_operations nmf_operations scalar_operations sparse_matrix_operations
  vandermonde_matrix_operations vector_operations)
add_viennacl_headers(linalg/opencl/kernels amg bisect compressed_compressed_matrix compressed_matrix coordinate_matrix
  ell_matrix fft hyb_matrix ilu iterative matrix matrix_element matrix_solve nmf scalar scan sliced_ell_matrix spai svd
  vector vector_element)
add_viennacl_headers(meta enable_if predicate result_of tag_of)
add_viennacl_headers(misc bandwidth_reduction cuthill_mckee gibbs_poole_stockmeyer)
add_viennacl_headers(ocl backend command_queue context device device_utils enqueue error forwards.h handle kernel
  local_mem platform program utils)
add_viennacl_headers(scheduler execute execute_axbx execute_elementwise execute_generic_dispatcher
  execute_matrix_dispatcher execute_matrix_prod execute_scalar_assign execute_scalar_dispatcher execute_util
  execute_vector_dispatcher forwards.h io preset)
add_viennacl_headers(tools adapter entry_proxy matrix_generation matrix_size_deducer random sha1 shared_ptr timer tools)
add_viennacl_headers(traits clear context fill handle row_major size start stride)
