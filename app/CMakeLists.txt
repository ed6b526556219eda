add_executable(rackcast)
add_source_folders(rackcast cli cli/commands)
set_optimization(rackcast -O0)
target_link_libraries(rackcast PRIVATE engine CLI11::CLI11)

if(RACKCAST_DESKTOP)
  add_executable(rackcast-desktop desktop/main.cpp)
  set_optimization(rackcast-desktop -O0)
  target_link_libraries(rackcast-desktop PRIVATE ui)
  add_dependencies(rackcast-desktop rackcast)
endif()

add_subdirectory(probe)
if(RACKCAST_DESKTOP)
  add_dependencies(rackcast-desktop rackcast-probe probe-source)
endif()

# The probe's own source, for nodes on which a binary from here does not start.
set(archive rackcast-probe-${PROJECT_VERSION})
file(GLOB_RECURSE probe_files CONFIGURE_DEPENDS probe/*)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/${archive}.tar.gz DEPENDS ${probe_files} ${PROJECT_SOURCE_DIR}/LICENSE
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${archive}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/probe ${archive}
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/LICENSE ${archive}
  COMMAND ${CMAKE_COMMAND} -E tar czf ${PROJECT_BINARY_DIR}/${archive}.tar.gz ${archive}
  COMMENT "Packing ${archive}.tar.gz")
add_custom_target(probe-source ALL DEPENDS ${PROJECT_BINARY_DIR}/${archive}.tar.gz)

include(package.cmake)
