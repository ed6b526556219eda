add_module(workloads FOLDERS . readers readers/slurm synthesis models
           PUBLIC hardware_db PRIVATE date::date date::date-tz ZLIB::ZLIB)
