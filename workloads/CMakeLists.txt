add_library(workloads STATIC
  audit.cpp calendar.cpp generator.cpp job_class.cpp model_shape.cpp requests.cpp resample.cpp trace.cpp
  trace_export.cpp waits.cpp
  readers/fields.cpp readers/gzip.cpp
  readers/cell_reader.cpp readers/csv.cpp readers/csv_columns.cpp readers/date_parser.cpp readers/lsf.cpp readers/merge.cpp
  readers/pbs.cpp readers/read_trace.cpp readers/rows.cpp readers/sacct_json.cpp readers/sacct_rows.cpp
  readers/sacct_text.cpp readers/slurm_values.cpp readers/swf.cpp readers/trace_builder.cpp)
target_link_libraries(workloads PUBLIC hardware_db PRIVATE date::date date::date-tz ZLIB::ZLIB)
