find_path(KNOLL_CMOCKA_INCLUDE_DIR cmocka.h)
find_library(KNOLL_CMOCKA_LIBRARY cmocka)
if(NOT KNOLL_CMOCKA_INCLUDE_DIR OR NOT KNOLL_CMOCKA_LIBRARY)
  message(FATAL_ERROR
    "The tests need cmocka (Debian and Ubuntu: libcmocka-dev); or set -DKNOLL_TESTS=OFF")
endif()
set(KNOLL_TEST_DATA "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH
  "Real maps and the judge; the tests that need them are skipped where they are absent")

function(knoll_configure_test_target target)
  knoll_configure_target(${target})
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wno-conversion -Wno-sign-conversion)
  endif()
endfunction()

add_library(knoll_test_support STATIC)
knoll_configure_test_target(knoll_test_support)
target_include_directories(knoll_test_support PUBLIC . "${PROJECT_SOURCE_DIR}/include")
target_include_directories(knoll_test_support SYSTEM PUBLIC "${KNOLL_CMOCKA_INCLUDE_DIR}")
target_link_libraries(knoll_test_support PUBLIC
  "${KNOLL_CMOCKA_LIBRARY}" $<$<BOOL:${KNOLL_MATH_LIBRARY}>:m>)
add_subdirectory(support)

# All that `ctest -L threads` runs.
add_custom_target(knoll_thread_tests)

# knoll_add_test(name [SOURCES ...] [LIBRARIES ...] [LABELS ...]) builds test_<name>.c in a module's
# folder as the test <module>.<name>. Without LIBRARIES it links the core with its inner headers.
# The label "threads" marks the tests that are worth running under ThreadSanitizer.
function(knoll_add_test name)
  cmake_parse_arguments(test "" "" "SOURCES;LIBRARIES;LABELS" ${ARGN})
  get_filename_component(module "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  if(NOT test_LIBRARIES)
    set(test_LIBRARIES knoll_objects)
  endif()
  set(target test_${module}_${name})
  add_executable(${target} test_${name}.c ${test_SOURCES})
  knoll_configure_test_target(${target})
  target_link_libraries(${target} PRIVATE knoll_test_support ${test_LIBRARIES})
  add_test(NAME ${module}.${name} COMMAND ${target})
  set_tests_properties(${module}.${name} PROPERTIES LABELS "${test_LABELS}" SKIP_RETURN_CODE 77)
  if("threads" IN_LIST test_LABELS)
    add_dependencies(knoll_thread_tests ${target})
  endif()
endfunction()

foreach(module base core seam simplify sweep query terrain road lod platforms)
  add_subdirectory(${module})
endforeach()
if(KNOLL_IO)
  add_subdirectory(io)
  add_subdirectory(cli)
endif()
add_subdirectory(docs)

if(KNOLL_EXAMPLES)
  add_test(NAME examples.endless COMMAND example_endless)
  set_tests_properties(examples.endless PROPERTIES LABELS threads)
  add_dependencies(knoll_thread_tests example_endless)

  set(knoll_island "${CMAKE_CURRENT_BINARY_DIR}/island.r32")
  add_test(NAME examples.island COMMAND example_island "${knoll_island}")
  set_tests_properties(examples.island PROPERTIES FIXTURES_SETUP island)

  if(KNOLL_IO)
    add_test(NAME examples.tunnel COMMAND example_tunnel)
    add_subdirectory(viewer)
  endif()
endif()
if(TARGET knoll_cli AND UNIX)
  add_subdirectory(oracles)
endif()
if(KNOLL_FUZZ AND KNOLL_IO)
  add_subdirectory(fuzz)
endif()
if(KNOLL_BENCH)
  add_subdirectory(bench)
endif()
