find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost 1.71 REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
# Eigen 5 refuses to stand in for 3.4, so the version is not passed.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Tilia needs Eigen 3.4 or later, and found ${Eigen3_VERSION}")
endif()
find_path(OPENCL_HPP_INCLUDE_DIR CL/opencl.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(VKFFT_INCLUDE_DIR vkFFT.h REQUIRED)

# Each OpenCL C file becomes a string in the library.
file(GLOB_RECURSE kernel_files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel_files})
set(embedded_files "")
foreach(path IN LISTS kernel_files)
  file(READ ${path} text)
  string(APPEND embedded_files "  if (path == \"${path}\")\n    return R\"opencl(${text})opencl\";\n")
endforeach()
configure_file(runtime/kernel_files.cpp.in kernel_files.cpp @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/bindings/(blas|mpi)/[^/]*$")
set(tilia_abi ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_library(tilia ${sources} ${CMAKE_CURRENT_BINARY_DIR}/kernel_files.cpp)
add_library(tilia::tilia ALIAS tilia)
foreach(layers "runtime|io|bindings" "ir|host|codegen" "ops|exec" "solvers/(dense|batched|modular)"
        "solvers/(iterative|preconditioners|multigrid|sparse)" solvers/spectral)
  set(group ${sources})
  list(FILTER group EXCLUDE REGEX "/vkfft.cpp$") # whose header defines many macros
  list(FILTER group INCLUDE REGEX "/kernels/(${layers})/")
  string(MAKE_C_IDENTIFIER ${layers} name)
  tilia_unify(tilia ${name} ${group})
endforeach()
set_target_properties(tilia PROPERTIES POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION}
                      SOVERSION ${tilia_abi} CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
if(BUILD_SHARED_LIBS)
  target_link_options(tilia PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/package/exports.map)
endif()
target_compile_features(tilia PRIVATE cxx_std_23 INTERFACE cxx_std_17)
# On the host a·b must be b·a exactly, for complex numbers too. The other options let loops become vectors.
target_compile_options(tilia PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
# A program may build Eigen with other vectors, and so another allocator. The linker must not mix its copy with this one.
target_compile_definitions(tilia PRIVATE Eigen=tilia_eigen)
target_include_directories(tilia PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# What the library's own sources need, and the tests of its parts. All of it is used as headers, so
# that programs need only OpenCL when they run.
add_library(tilia_internals INTERFACE)
target_include_directories(tilia_internals INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(tilia_internals SYSTEM INTERFACE ${OPENCL_HPP_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR}
                           ${VKFFT_INCLUDE_DIR})
target_compile_options(tilia_internals INTERFACE -fopenmp-simd $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
# Where nothing is optimized, fmt optimizes itself by a pragma. From a precompiled header that leaks into Eigen.
target_compile_options(tilia_internals INTERFACE "-DFMT_GCC_PRAGMA(text)=")
target_compile_definitions(tilia_internals INTERFACE XXH_INLINE_ALL CL_HPP_TARGET_OPENCL_VERSION=120
                           CL_HPP_MINIMUM_OPENCL_VERSION=120)
target_link_libraries(tilia_internals INTERFACE Boost::headers fmt::fmt-header-only
                      Eigen3::Eigen nlohmann_json::nlohmann_json)
target_link_libraries(tilia PRIVATE $<BUILD_INTERFACE:tilia_internals> OpenCL::OpenCL Threads::Threads)
if(NOT TILIA_UNITY) # nearly every file includes these, and parsing them took half of the build
  target_precompile_headers(tilia PRIVATE <boost/container/small_vector.hpp> <fmt/format.h> <algorithm> <complex>
                            <functional> <map> <memory> <mutex> <optional> <shared_mutex> <vector>)
endif()

include(package/layer.cmake)
include(package/ublas.cmake)
include(package/viennacl.cmake)

add_subdirectory(bindings/blas)
if(TILIA_MPI)
  add_subdirectory(bindings/mpi)
endif()

include(package/install.cmake)
