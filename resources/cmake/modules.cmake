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

# Overrides the optimisation level of a target in release builds.
function(set_optimization target level)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${level}>)
endfunction()

# add_module(NAME FOLDERS folder... [OPTIMIZE flag] [PUBLIC library...] [PRIVATE library...])
# Defines a static library from the source files in the given folders.
function(add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "OPTIMIZE" "FOLDERS;PUBLIC;PRIVATE")
  add_library(${name} STATIC)
  add_source_folders(${name} ${module_FOLDERS})
  target_link_libraries(${name} PUBLIC ${module_PUBLIC} PRIVATE ${module_PRIVATE})
  if(module_OPTIMIZE)
    set_optimization(${name} ${module_OPTIMIZE})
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
