add_executable(mpi_tests matrix.cpp)
target_link_libraries(mpi_tests PRIVATE test_runner tilia::mpi)

add_library(mpi_consumer OBJECT ../programs/consumer/mpi.cpp) # for the warnings and for clang-tidy
target_link_libraries(mpi_consumer PRIVATE tilia::mpi)

# Open MPI must be told that it may run as root, and with more ranks than cores.
set(permissions OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_btl=^tcp)
foreach(ranks 1 2 4)
  add_test(NAME mpi_${ranks} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:mpi_tests>)
  set_tests_properties(mpi_${ranks} PROPERTIES ENVIRONMENT "${permissions}" RESOURCE_LOCK mpi TIMEOUT 600)
endforeach()
add_test(NAME mpi_large COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:mpi_tests>
                                --run_test=more_than_two_gibibytes*)
set_tests_properties(mpi_large PROPERTIES ENVIRONMENT "${permissions}" RESOURCE_LOCK mpi TIMEOUT 600)
