add_library(simcore STATIC
  calibration/acceptance.cpp calibration/calibrate.cpp calibration/calibration_report.cpp calibration/json_readers.cpp
  calibration/measured.cpp calibration/network_readers.cpp calibration/network_values.cpp calibration/readings.cpp
  calibration/smi_readers.cpp
  documents/budget.cpp documents/common_parts.cpp documents/comparison.cpp documents/document.cpp documents/dossier.cpp
  documents/evaluation.cpp documents/funder.cpp documents/quotes.cpp documents/requirements.cpp
  documents/specification.cpp documents/workbook_reader.cpp
  planning/grant_json.cpp economics/cash_flow.cpp economics/cloud.cpp economics/ownership.cpp economics/rental.cpp
  estimating/cases.cpp estimating/estimate.cpp estimating/estimate_report.cpp estimating/least_squares.cpp
  estimating/measurements.cpp estimating/refit.cpp
  performance/collectives.cpp performance/layout_search.cpp performance/network.cpp performance/service.cpp
  performance/serving.cpp performance/speed.cpp performance/training.cpp
  planning/cloud_study.cpp planning/forecast.cpp planning/hybrid.cpp planning/money_report.cpp planning/prices.cpp
  planning/pricing.cpp planning/classes_json.cpp planning/services.cpp planning/services_json.cpp
  planning/backtest.cpp planning/candidate_problem.cpp planning/candidate_summary.cpp planning/compare.cpp
  planning/demand.cpp planning/plan.cpp planning/plan_reader.cpp planning/plan_writer.cpp
  planning/recommendation.cpp planning/replay_problem.cpp planning/report.cpp planning/result_json.cpp planning/scheduler_json.cpp
  planning/explain.cpp planning/profile_use.cpp planning/replay_cache.cpp planning/starter.cpp
  planning/study.cpp planning/search_json.cpp planning/sweep.cpp planning/trace_replay.cpp
  planning/uncertainty.cpp planning/uncertainty_report.cpp planning/scenario.cpp
  planning/search/design_space.cpp planning/search/explorer.cpp planning/search/optimize.cpp planning/search/picker.cpp
  planning/search/search_report.cpp planning/search/sketch.cpp
  scheduling/backfill.cpp scheduling/bursting.cpp scheduling/caps.cpp scheduling/easy.cpp scheduling/fair_tree.cpp scheduling/job_queue.cpp
  scheduling/job_run.cpp scheduling/node_pool.cpp scheduling/policy.cpp scheduling/priorities.cpp scheduling/problem.cpp
  scheduling/replay.cpp scheduling/scheduler_state.cpp scheduling/slurm_policy.cpp
  scheduling/slurm/host_list.cpp scheduling/slurm/sacctmgr.cpp scheduling/slurm/slurm_conf.cpp
  scheduling/slurm/statements.cpp)
# The scheduler calls across its files millions of times, so they are compiled as one.
file(GLOB hot_files scheduling/*.cpp)
set_source_files_properties(${hot_files} PROPERTIES UNITY_GROUP scheduler)
set_target_properties(simcore PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/simcore.dir/Unity/unity_scheduler_cxx.cxx
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
target_link_libraries(simcore PUBLIC workloads PRIVATE Eigen3::Eigen pugixml::pugixml PkgConfig::Zip)

add_library(engine STATIC engine/flow_network.cpp engine/forking_simulator.cpp engine/simgrid_engine.cpp)
target_link_libraries(engine PUBLIC simcore PRIVATE PkgConfig::SimGrid)
