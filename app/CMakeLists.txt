set(flag_files cli/flags.cpp cli/hardware_flags.cpp cli/plan_flags.cpp cli/trace_flags.cpp)
add_executable(rackcast ${flag_files}
  cli/calibration_commands.cpp cli/catalog_commands.cpp cli/commands.cpp cli/compare_commands.cpp cli/completion.cpp
  cli/estimate_commands.cpp cli/export_command.cpp cli/main.cpp cli/man_page.cpp cli/search_commands.cpp
  cli/slurm_executor.cpp cli/start_commands.cpp cli/sweep_folder.cpp cli/terminal.cpp cli/trace_commands.cpp)
# They run once, and take long to optimise.
set_source_files_properties(${flag_files} PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(rackcast PRIVATE engine CLI11::CLI11)

if(RACKCAST_DESKTOP)
  add_executable(rackcast-desktop desktop/main.cpp)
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
