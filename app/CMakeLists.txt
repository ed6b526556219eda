add_executable(rackcast cli/catalog_commands.cpp cli/commands.cpp cli/estimate_commands.cpp cli/main.cpp cli/terminal.cpp)
target_link_libraries(rackcast PRIVATE engine CLI11::CLI11)

if(RACKCAST_DESKTOP)
  add_executable(rackcast-desktop desktop/main.cpp)
  target_link_libraries(rackcast-desktop PRIVATE ui)
  add_dependencies(rackcast-desktop rackcast)
endif()
