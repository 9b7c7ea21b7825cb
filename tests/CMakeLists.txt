find_package(Boost 1.71 REQUIRED)
option(TILIA_REQUIRE_ALL "Fail, and not skip tests, where a program that they need is missing" OFF)

set(TILIA_SUITES "" CACHE STRING "A regular expression for the files of the only suites to build")

# The library is what is being tested, and these compile in half the time. At this level GCC takes an
# empty std::optional for uninitialized.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  add_compile_options(-O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions>) # Boost.Test uses __COUNTER__
add_library(test_runner OBJECT support/runner.cpp)
target_compile_options(test_runner PRIVATE -O0)
target_include_directories(test_runner PUBLIC .)
target_compile_definitions(test_runner PUBLIC BOOST_TEST_NO_LIB)
target_link_libraries(test_runner PUBLIC Boost::headers)

# The tests of the library's parts need what a shared build hides.
add_library(with_hidden_symbols INTERFACE)
target_sources(with_hidden_symbols INTERFACE $<$<BOOL:${BUILD_SHARED_LIBS}>:$<TARGET_OBJECTS:tilia>>)
target_link_libraries(with_hidden_symbols INTERFACE tilia::viennacl tilia_internals)

# One program holds every suite, and CTest runs each suite on its own.
file(GLOB suite_files CONFIGURE_DEPENDS */*.cpp)
list(FILTER suite_files EXCLUDE REGEX "/(blas|faults|mpi|nvidia|programs|misuse|support)/[^/]*$")
list(FILTER suite_files INCLUDE REGEX "${TILIA_SUITES}")
foreach(file IN LISTS suite_files)
  file(STRINGS ${file} opening REGEX "^BOOST_(AUTO|FIXTURE)_TEST_SUITE\\(")
  string(REGEX REPLACE ".*\\(([a-z_0-9]+).*" "\\1" suite "${opening}")
  add_test(NAME ${suite} COMMAND tilia_tests --run_test=${suite})
  set_tests_properties(${suite} PROPERTIES LABELS suite)
  file(STRINGS ${file} internal_headers REGEX "^#include \"(runtime|ir|codegen|host|ops|exec)/")
  file(STRINGS ${file} real_ublas REGEX "^#include <boost/numeric/ublas/")
  if(internal_headers)
    list(APPEND internal_files ${file})
  elseif(real_ublas)
    list(APPEND ublas_files ${file})
  else()
    list(APPEND public_files ${file})
  endif()
endforeach()

add_executable(tilia_tests)
target_link_libraries(tilia_tests PRIVATE test_runner with_hidden_symbols)
list(APPEND public_files support/device_fixture.cpp support/hard_matrices.cpp)
foreach(kind public internal ublas)
  if(NOT ${kind}_files)
    continue()
  endif()
  add_library(${kind}_suites OBJECT ${${kind}_files})
  tilia_unify(${kind}_suites ${kind} ${${kind}_files})
  target_link_libraries(${kind}_suites PUBLIC test_runner tilia::viennacl tilia_internals)
  if(NOT TILIA_UNITY)
    target_precompile_headers(${kind}_suites PRIVATE <boost/test/unit_test.hpp> <fmt/format.h> <complex> <random>)
  endif()
  target_link_libraries(tilia_tests PRIVATE ${kind}_suites)
endforeach()
# These have much of Eigen in them, so another core compiles them.
set(slow_files ${public_files})
list(FILTER slow_files INCLUDE REGEX "/(iterative|spectral)/[^/]*$")
if(slow_files)
  tilia_unify(public_suites slow ${slow_files})
endif()
if(ublas_files)
  tilia_use_cxx17(ublas_suites)
endif()

set_property(TEST devices sharing out_of_core APPEND PROPERTY LABELS threads)
set_tests_properties(devices sharing PROPERTIES ENVIRONMENT "POCL_DEVICES=pthread pthread")
if(TILIA_SUITES)
  return()
endif()

# The longest go first.
set_tests_properties(exact_products residuals functions edges random_trees PROPERTIES COST 100)
# Between them, these run every kernel of a CPU.
set_property(TEST fusion programs reductions residuals residue_statements APPEND PROPERTY LABELS core)

# The suites that use only the public headers must link with only what a shared build exports.
find_package(OpenCL REQUIRED)
add_library(tilia_exports SHARED $<TARGET_OBJECTS:tilia>)
set_target_properties(tilia_exports PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(tilia_exports PUBLIC OpenCL::OpenCL)
target_link_options(tilia_exports PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/kernels/package/exports.map)
add_executable(shared_tests $<TARGET_OBJECTS:public_suites> $<TARGET_OBJECTS:ublas_suites>)
target_link_libraries(shared_tests PRIVATE test_runner tilia_exports)
add_test(NAME shared_library COMMAND shared_tests --run_test=matrices,text)
add_test(NAME exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs/exports $<TARGET_FILE:tilia_exports>)

add_subdirectory(blas)
add_subdirectory(conversion)
add_subdirectory(nvidia)
if(TILIA_MPI)
  add_subdirectory(mpi)
elseif(TILIA_REQUIRE_ALL)
  message(FATAL_ERROR "MPI or ScaLAPACK was not found")
endif()

add_executable(fault_tests faults/faults.cpp faults/layer.cpp)
target_compile_definitions(fault_tests PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(fault_tests PRIVATE test_runner with_hidden_symbols ${CMAKE_DL_LIBS})
# The layer needs two devices of PoCL's, and no others.
set(pocl_icd /etc/OpenCL/vendors/pocl.icd)
if(EXISTS ${pocl_icd} OR TILIA_REQUIRE_ALL)
  file(COPY ${pocl_icd} DESTINATION only_pocl)
  add_test(NAME faults COMMAND fault_tests)
  set_tests_properties(faults PROPERTIES COST 100 LABELS suite ENVIRONMENT
    "POCL_DEVICES=pthread pthread;OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/only_pocl;OCL_ICD_FILENAMES=;TILIA_DEVICE=")
endif()

foreach(program many_shapes exit_with_work_queued level_memory)
  add_executable(${program} programs/${program}.cpp)
  target_link_libraries(${program} PRIVATE tilia::tilia)
endforeach()
set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/programs)
add_test(NAME cache COMMAND ${scripts}/cache $<TARGET_FILE:many_shapes>)
add_test(NAME exit COMMAND ${scripts}/exit $<TARGET_FILE:exit_with_work_queued>)
add_test(NAME documented_code COMMAND ${scripts}/documented_code ${PROJECT_SOURCE_DIR} ${CMAKE_CXX_COMPILER}
         include/tilia-viennacl ${PROJECT_BINARY_DIR}/include/tilia-viennacl)
add_test(NAME level_memory COMMAND level_memory)
add_test(NAME install COMMAND ${scripts}/install ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})

function(add_refusal name environment message)
  add_test(NAME ${name} COMMAND many_shapes)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" PASS_REGULAR_EXPRESSION "${message}")
endfunction()
add_refusal(unknown_device "TILIA_DEVICE=abacus" "TILIA_DEVICE: no device matches \"abacus\"")
add_refusal(no_platform "OCL_ICD_VENDORS=${scripts};OCL_ICD_FILENAMES=" "no OpenCL platform is installed")

if(TILIA_TOOLS)
  add_test(NAME info COMMAND tilia-info)
  set_tests_properties(info PROPERTIES PASS_REGULAR_EXPRESSION "0: .*memory +[0-9]+ MiB.*int8 +(passed|not used: )")
  add_test(NAME info_without_platform COMMAND tilia-info)
  set_tests_properties(info_without_platform PROPERTIES ENVIRONMENT "OCL_ICD_VENDORS=${scripts};OCL_ICD_FILENAMES="
                       PASS_REGULAR_EXPRESSION "no OpenCL platform is installed.*apt install pocl-opencl-icd")
  add_test(NAME tune COMMAND ${scripts}/tune $<TARGET_FILE:tilia-tune>)
endif()

# The sources that only scripts compile are listed here too, for the warnings and for clang-tidy.
add_library(compiled_by_scripts OBJECT misuse/misuse.cpp programs/consumer/main.cpp
            programs/consumer/viennacl.cpp programs/consumer/blas.cpp)
target_link_libraries(compiled_by_scripts PRIVATE tilia::viennacl)
add_library(compiled_with_ublas_layer OBJECT programs/consumer/ublas.cpp)
target_link_libraries(compiled_with_ublas_layer PRIVATE tilia::ublas)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS misuse/misuse.cpp)
file(STRINGS misuse/misuse.cpp misuses REGEX "CASE == ")
foreach(line IN LISTS misuses)
  string(REGEX MATCH "CASE == ([0-9]+) +// (.*)" found "${line}")
  add_test(NAME misuse_${CMAKE_MATCH_1}
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++23 -fsyntax-only -DCASE=${CMAKE_MATCH_1}
                   -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/misuse/misuse.cpp)
  set_tests_properties(misuse_${CMAKE_MATCH_1} PROPERTIES PASS_REGULAR_EXPRESSION "${CMAKE_MATCH_2}")
endforeach()

# Oclgrind simulates a GPU. It is a second platform, and it finds races and stray accesses.
find_program(OCLGRIND oclgrind)
find_library(OCLGRIND_ICD oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(OCLGRIND AND OCLGRIND_ICD)
  file(GLOB drivers /etc/OpenCL/vendors/*.icd)
  file(COPY ${drivers} DESTINATION vendors)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/vendors/oclgrind.icd "${OCLGRIND_ICD}\n")
  add_test(NAME two_platforms COMMAND tilia_tests --run_test=devices)
  set_tests_properties(two_platforms PROPERTIES
                       ENVIRONMENT "OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/vendors;TILIA_DEVICE=cpu")
  add_test(NAME oclgrind COMMAND ${OCLGRIND} --check-api --data-races --compute-units 2
                                 $<TARGET_FILE:tilia_tests> --run_test=small_kernels)
  add_test(NAME oclgrind_small_device
           COMMAND ${OCLGRIND} --check-api --data-races --max-wgsize 64 --local-mem-size 16384
                   $<TARGET_FILE:tilia_tests> --run_test=small_kernels)
  # It reports what it finds, but does not change the exit status.
  set_tests_properties(oclgrind oclgrind_small_device PROPERTIES ENVIRONMENT "TILIA_DEVICE="
                       FAIL_REGULAR_EXPRESSION "Invalid |data race|divergence|Oclgrind - OpenCL|FATAL")
elseif(OCLGRIND AND TILIA_REQUIRE_ALL)
  message(FATAL_ERROR "Oclgrind's ICD library was not found")
endif()
