# Adds the .cpp files of each folder to a target, and compiles them as one unity file. Most of a file's compile time goes
# to the headers and templates that it shares with its neighbours. Private names must therefore differ within a target.
function(add_source_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${RACKCAST_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  foreach(folder IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
  endforeach()
endfunction()

# Sets a target's optimisation level in release builds, and gives it the precompiled header for that level.
# GCC needs a header per level, and only -O0 and -O2 have enough targets to repay one.
function(set_optimization target level)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${level}>)
  if(NOT CMAKE_BUILD_TYPE STREQUAL "Release" OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR NOT level MATCHES "-O[02]")
    return()
  endif()
  set(header precompiled${level})
  if(NOT TARGET ${header})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
    add_library(${header} OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
    target_compile_options(${header} PRIVATE ${level} -fPIC)
    target_link_libraries(${header} PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
    target_precompile_headers(${header} PRIVATE <algorithm> <chrono> <cmath> <deque> <filesystem> <fstream> <functional>
                              <map> <memory> <numeric> <optional> <random> <set> <sstream> <string> <unordered_map>
                              <variant> <vector> <fmt/core.h> <nlohmann/json.hpp>)
  endif()
  target_compile_options(${target} PRIVATE -fPIC)
  target_precompile_headers(${target} REUSE_FROM ${header})
endfunction()

# add_module(NAME FOLDERS folder... OPTIMIZE flag [PUBLIC library...] [PRIVATE library...])
# Defines a static library from the source files in the given folders.
function(add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "OPTIMIZE" "FOLDERS;PUBLIC;PRIVATE")
  add_library(${name} STATIC)
  add_source_folders(${name} ${module_FOLDERS})
  target_link_libraries(${name} PUBLIC ${module_PUBLIC} PRIVATE ${module_PRIVATE})
  set_optimization(${name} ${module_OPTIMIZE})
  # The linker keeps the first copy of each inline function and template. Optimised objects therefore go first, or the
  # models would call the unoptimised std::string and JSON parser of a report, and take up to three times as long.
  if(NOT module_OPTIMIZE STREQUAL "-O0")
    target_link_options(${name} INTERFACE $<TARGET_OBJECTS:${name}>)
  endif()
endfunction()

# Writes a forwarding header into `folder` for each line of `table`, so that released include paths keep working.
function(write_forwarding_headers table folder)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
  file(STRINGS ${table} lines REGEX "^[a-z]")
  foreach(line IN LISTS lines)
    separate_arguments(headers UNIX_COMMAND ${line})
    list(POP_FRONT headers released)
    list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n")
    list(JOIN headers "" includes)
    file(CONFIGURE OUTPUT ${folder}/${released} CONTENT "// Generated from moved_headers.txt.\n#pragma once\n${includes}")
  endforeach()
endfunction()
