add_library(ui STATIC
  chart_parts.cpp charts.cpp command_runner.cpp curve_chart.cpp main_window.cpp main_window_files.cpp numbers.cpp
  plan_document.cpp recovery.cpp search_charts.cpp theme.cpp time_charts.cpp
  documents/docx.cpp documents/html.cpp documents/pages.cpp documents/print.cpp documents/xlsx.cpp
  pages/documents_page.cpp pages/backtest_page.cpp pages/calibration_page.cpp pages/candidates_page.cpp pages/catalog_page.cpp
  pages/classes_page.cpp pages/estimator_form.cpp pages/estimator_page.cpp pages/hybrid_tab.cpp pages/money_page.cpp
  pages/plan_text_page.cpp pages/result_tabs.cpp pages/results_page.cpp pages/services_page.cpp pages/site_page.cpp
  pages/search_page.cpp pages/start_page.cpp pages/sweep_page.cpp pages/workload_form.cpp pages/workload_page.cpp
  widgets/chart_view.cpp widgets/cluster_drawings.cpp widgets/field_error.cpp widgets/plan_form.cpp
  widgets/text_table_view.cpp)
set_target_properties(ui PROPERTIES AUTOMOC ON)
target_compile_definitions(ui PUBLIC QT_NO_KEYWORDS)
target_link_libraries(ui PUBLIC simcore Qt6::Widgets Qt6::Charts Qt6::Svg PRIVATE PkgConfig::Xlsx PkgConfig::Zip)
