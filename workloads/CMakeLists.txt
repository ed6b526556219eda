add_module(workloads FOLDERS . history readers readers/csv readers/focus readers/slurm synthesis models OPTIMIZE -O2
           PUBLIC hardware_db PRIVATE date::date date::date-tz ZLIB::ZLIB)
