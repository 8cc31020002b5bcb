function(add_platform_test name library)
  cmake_parse_arguments(test "" "" "SOURCES;ARGUMENTS" ${ARGN})
  set(target test_platforms_${name})
  add_executable(${target} ${test_SOURCES})
  knoll_configure_test_target(${target})
  target_link_libraries(${target} PRIVATE knoll_test_support ${library})
  add_test(NAME platforms.${name} COMMAND ${target} ${test_ARGUMENTS})
  # cmocka passes when a filter leaves no test.
  set_tests_properties(platforms.${name} PROPERTIES FAIL_REGULAR_EXPRESSION " 0 test\\(s\\) run")
endfunction()

add_platform_test(simd_name knoll::knoll SOURCES test_simd_name.c ARGUMENTS ${KNOLL_EXPECTED_SIMD})

# The pinned hashes alone, of programs whose other tests are slow in an emulator.
add_platform_test(road_hash knoll_objects SOURCES only_hash.c ../road/test_meshes.c ../road/scene.c)
add_platform_test(sweep_hash knoll_test_rig SOURCES only_hash.c ../sweep/test_promises.c)
