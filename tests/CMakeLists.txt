find_package(Catch2 2.13 REQUIRED)
include(Catch)

add_library(catch_main STATIC support/catch_main.cpp)
target_link_libraries(catch_main PUBLIC Catch2::Catch2)
target_compile_options(catch_main PRIVATE -O0)
add_library(test_support STATIC app/program.cpp support/helpers.cpp)
target_link_libraries(test_support PUBLIC catch_main simcore)
target_compile_definitions(test_support PRIVATE RACKCAST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

function(add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${suite_SOURCES})
  target_link_libraries(${name}_tests PRIVATE test_support ${suite_LIBRARIES})
  # Tests gain nothing from optimisation, and build several times faster without it.
  target_compile_options(${name}_tests PRIVATE -O0)
  catch_discover_tests(${name}_tests TEST_PREFIX "${name}: " PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 300
                       ENVIRONMENT RACKCAST_CATALOG=${CMAKE_CURRENT_BINARY_DIR}/no-personal-catalog.json)
endfunction()
target_compile_options(test_support PRIVATE -O0)

add_suite(hardware_db SOURCES
  hardware_db/cluster_test.cpp hardware_db/curve_fit_test.cpp hardware_db/facility_test.cpp hardware_db/support_test.cpp)
add_suite(workloads LIBRARIES ZLIB::ZLIB SOURCES
  workloads/classes_test.cpp workloads/models_test.cpp
  workloads/csv_test.cpp workloads/other_formats_test.cpp workloads/sacct_test.cpp workloads/trace_test.cpp)
add_suite(simcore LIBRARIES engine probe PkgConfig::SimGrid SOURCES
  simcore/acceptance_test.cpp simcore/calibration_test.cpp simcore/tool_output_test.cpp
  simcore/cloud_test.cpp simcore/money_test.cpp simcore/prices_test.cpp
  simcore/contention_test.cpp simcore/refit_test.cpp simcore/serving_test.cpp simcore/training_test.cpp
  simcore/compare_test.cpp simcore/engine_test.cpp simcore/plan_test.cpp simcore/reference_test.cpp
  simcore/replay_test.cpp simcore/scheduling_properties_test.cpp simcore/scheduling_test.cpp
  simcore/slurm_site_test.cpp simcore/starter_test.cpp simcore/search_test.cpp simcore/sweep_test.cpp
  simcore/uncertainty_test.cpp simcore/documents_test.cpp)
add_suite(fuzz LIBRARIES PkgConfig::Zip SOURCES fuzz/inputs_test.cpp fuzz/targets.cpp)
if(RACKCAST_FUZZ)
  add_executable(fuzzer fuzz/fuzzer.cpp fuzz/targets.cpp)
  target_link_libraries(fuzzer PRIVATE simcore PkgConfig::Zip)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
add_suite(cli LIBRARIES ZLIB::ZLIB SOURCES
  app/cli_test.cpp app/faults_test.cpp app/install_test.cpp app/limits_test.cpp app/samples_test.cpp app/schema_test.cpp)
target_compile_definitions(cli_tests PRIVATE RACKCAST_CMAKE="${CMAKE_COMMAND}")
add_dependencies(cli_tests rackcast man-pages rackcast-probe probe-source)
add_suite(probe LIBRARIES probe SOURCES app/probe_test.cpp)
target_compile_definitions(probe_tests PRIVATE PROBE_PROGRAM="$<TARGET_FILE:rackcast-probe>")
add_dependencies(probe_tests rackcast-probe)
if(TARGET probe_kernels)
  # Linked to nothing else, so that it can be taken to a node as it is.
  find_package(CUDAToolkit REQUIRED)
  add_executable(gpu_tests app/probe_gpu_test.cpp)
  target_link_libraries(gpu_tests PRIVATE catch_main probe CUDA::toolkit)
  catch_discover_tests(gpu_tests TEST_PREFIX "gpu: " PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" RUN_SERIAL ON)
endif()
if(RACKCAST_DESKTOP)
  add_library(window_driver STATIC ui/driver.cpp)
  target_link_libraries(window_driver PUBLIC ui Qt6::Test)
  target_compile_options(window_driver PUBLIC -O0)
  add_dependencies(window_driver rackcast rackcast-desktop rackcast-probe)
  add_suite(ui LIBRARIES window_driver SOURCES
    ui/behaviour_test.cpp ui/documents_test.cpp ui/faults_test.cpp ui/finish_test.cpp ui/first_use_test.cpp
    ui/search_test.cpp ui/window_test.cpp)
  add_executable(screenshots tools/screenshots.cpp)
  target_compile_definitions(screenshots PRIVATE RACKCAST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(screenshots PRIVATE window_driver)
  add_executable(window-latency benchmarks/window_latency.cpp)
  target_link_libraries(window-latency PRIVATE window_driver)
endif()
