knoll_add_test(simd_name LIBRARIES knoll::knoll)
target_compile_definitions(test_platforms_simd_name PRIVATE EXPECTED_SIMD="${KNOLL_EXPECTED_SIMD}")

# The pinned hash alone, of a program whose other tests are slow in an emulator.
function(add_hash_test name library)
  set(target test_platforms_${name})
  add_executable(${target} only_hash.c ${ARGN})
  knoll_configure_test_target(${target})
  target_link_libraries(${target} PRIVATE knoll_test_support ${library})
  add_test(NAME platforms.${name} COMMAND ${target})
  # cmocka passes when its filter leaves no test.
  set_tests_properties(platforms.${name} PROPERTIES FAIL_REGULAR_EXPRESSION " 0 test\\(s\\) run")
endfunction()

add_hash_test(road_hash knoll_objects ../road/test_meshes.c ../road/scene.c)
add_hash_test(sweep_hash knoll_test_rig ../sweep/test_promises.c)
