# Each program is built from one source against the real library and against Tilia.
function(add_conversion library name)
  set(program ${library}_${name})
  add_executable(${program}_original ${library}/${name}.cpp)
  add_executable(${program} ${library}/${name}.cpp)
  target_link_libraries(${program}_original PRIVATE Boost::headers Eigen3::Eigen OpenCL::OpenCL)
  target_compile_definitions(${program}_original PRIVATE CL_TARGET_OPENCL_VERSION=120 NDEBUG)
  target_link_libraries(${program} PRIVATE ${ARGN} Boost::headers Eigen3::Eigen)
  target_compile_definitions(${program} PRIVATE WITH_TILIA)
  tilia_use_cxx17(${program}_original ${program})
  # Only their output matters, and unoptimised they build in a third of the time.
  target_compile_options(${program}_original PRIVATE -O0 -w)
  set_target_properties(${program}_original PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(${program} PRIVATE -O0)
  add_test(NAME ${program} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/same_output
                                   $<TARGET_FILE:${program}_original> $<TARGET_FILE:${program}>)
endfunction()

function(add_header_test library real own use)
  add_test(NAME ${library}_headers
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/headers ${real} ${own} ${use} ${CMAKE_CXX_COMPILER}
                   ${PROJECT_SOURCE_DIR}/include $<TARGET_PROPERTY:tilia_${library},INTERFACE_INCLUDE_DIRECTORIES>
           COMMAND_EXPAND_LISTS)
endfunction()

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(OpenCL REQUIRED)
add_conversion(ublas algorithms tilia::tilia)
add_conversion(ublas spellings tilia::tilia)
add_conversion(ublas sparse tilia::ublas)
add_conversion(ublas styles tilia::ublas)
add_header_test(ublas ${Boost_INCLUDE_DIRS} boost/numeric/ublas "boost::numeric::ublas::tensor<float> t{2, 3}")

find_path(VIENNACL_INCLUDE_DIR viennacl/version.hpp)
if(VIENNACL_INCLUDE_DIR)
  add_conversion(viennacl formulas tilia::viennacl)
  add_conversion(viennacl contexts tilia::viennacl)
  add_conversion(viennacl sparse tilia::viennacl)
  add_conversion(viennacl spectral tilia::viennacl)
  add_header_test(viennacl ${VIENNACL_INCLUDE_DIR} viennacl
                  "viennacl::scheduler::execute(viennacl::scheduler::statement(1, viennacl::op_assign(), 2))")
endif()
