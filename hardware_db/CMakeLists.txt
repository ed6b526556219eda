add_library(hardware_db STATIC
  bill_of_materials.cpp catalog.cpp catalog_entry.cpp racks.cpp cluster.cpp constants.cpp fabric.cpp money.cpp site.cpp
  calibration/curve_fit.cpp calibration/profile.cpp
  support/files.cpp support/input_error.cpp support/json_field.cpp support/os_files.cpp
  support/os_processes.cpp support/text.cpp)
target_link_libraries(hardware_db PUBLIC resources fmt::fmt nlohmann_json::nlohmann_json PRIVATE Eigen3::Eigen)
