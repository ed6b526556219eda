add_module(support FOLDERS support support/fields OPTIMIZE -O2
           PUBLIC resources fmt::fmt nlohmann_json::nlohmann_json
           PRIVATE ICU::uc ICU::i18n LibArchive::LibArchive PkgConfig::Xxhash ZLIB::ZLIB)
add_module(hardware_db FOLDERS catalog cluster calibration OPTIMIZE -O1 PUBLIC support PRIVATE Eigen3::Eigen)
