# An engine in C++ alone, with no version or build type, that takes knoll in as a guest. It writes
# its settings to before.txt and after.txt, and every target to targets.txt.
cmake_minimum_required(VERSION 3.18)
project(host LANGUAGES CXX ${MORE_LANGUAGES})

function(write_settings file)
  get_cmake_property(names VARIABLES)
  list(REMOVE_DUPLICATES names)
  # Without the scratch variables of this function and of FetchContent.
  list(FILTER names EXCLUDE REGEX "^(ARG.*|__.*|content[A-Z].*|file)$")
  set(lines "")
  foreach(name ${names})
    string(REPLACE "\n" " " value "${${name}} cached as $CACHE{${name}}")
    string(APPEND lines "${name}=${value}\n")
  endforeach()
  foreach(name COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_DIRECTORIES LINK_OPTIONS)
    get_directory_property(value ${name})
    string(APPEND lines "${name}=${value}\n")
  endforeach()
  file(WRITE "${PROJECT_BINARY_DIR}/${file}" "${lines}")
endfunction()

function(write_targets folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    file(APPEND "${PROJECT_BINARY_DIR}/targets.txt" "${target}\n")
  endforeach()
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child ${children})
    write_targets("${child}")
  endforeach()
endfunction()

# Habits of engines that must not break knoll's build.
set(CMAKE_UNITY_BUILD ON)
file(WRITE "${PROJECT_BINARY_DIR}/own/base/memory.h" "#error This is the host's header\n")
include_directories("${PROJECT_BINARY_DIR}/own")

include(FetchContent)
write_settings(before.txt)
if(GUEST_URL)
  FetchContent_Declare(knoll GIT_REPOSITORY "${GUEST_URL}" GIT_TAG release)
  FetchContent_MakeAvailable(knoll)
else()
  add_subdirectory("${GUEST_FOLDER}" knoll)
endif()
write_settings(after.txt)

configure_file(../consumer/roof.c roof.cpp COPYONLY)
add_executable(roof "${PROJECT_BINARY_DIR}/roof.cpp")
target_link_libraries(roof PRIVATE knoll::knoll)

file(WRITE "${PROJECT_BINARY_DIR}/targets.txt" "")
write_targets("${PROJECT_SOURCE_DIR}")
