# A layer stands in for another library. Its headers must come before that library's, and it has every
# one of their paths, so that none is taken from there.
include(GNUInstallDirs)

# Makes the target tilia::<name>, whose headers are in include/tilia-<name>.
function(add_layer name)
  set(generated ${PROJECT_BINARY_DIR}/include/tilia-${name})
  add_library(tilia_${name} INTERFACE)
  add_library(tilia::${name} ALIAS tilia_${name})
  set_target_properties(tilia_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(tilia_${name} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/tilia-${name}>
                             $<BUILD_INTERFACE:${generated}>)
  target_link_libraries(tilia_${name} INTERFACE tilia ${ARGN})
  install(TARGETS tilia_${name} EXPORT tilia-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tilia-${name})
  install(DIRECTORY ${generated} TYPE INCLUDE)
endfunction()

# Writes headers of a layer, each of which has that text. A name with no ending has .hpp.
function(add_layer_headers layer folder text)
  list(TRANSFORM ARGN APPEND .hpp REGEX "^[^.]*$")
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/tilia-${layer}/${folder}/${name} CONTENT "${text}")
  endforeach()
endfunction()
