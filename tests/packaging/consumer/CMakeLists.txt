# A stranger's project that uses an installed knoll.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C)

find_package(knoll ${VERSION} REQUIRED ${COMPONENTS})
add_executable(roof roof.c)
target_link_libraries(roof PRIVATE knoll::knoll)
if("io" IN_LIST COMPONENTS)
  add_executable(roof_file roof_file.c)
  target_link_libraries(roof_file PRIVATE knoll::io)
endif()
