add_module(ui OPTIMIZE -O0
           FOLDERS shell pages/start pages/plan pages/decision pages/results pages/tools charts charts/timeline widgets
                   widgets/forms documents
           PUBLIC simcore Qt6::Widgets Qt6::Charts Qt6::Svg PRIVATE ${XLSXWRITER_LIBRARY} PkgConfig::Zip pugixml::pugixml)
set_target_properties(ui PROPERTIES AUTOMOC ON)
target_compile_definitions(ui PUBLIC QT_NO_KEYWORDS)
