# knoll's output in Blender, Assimp and Bullet. run.sh installs them.

# All that `ctest -L consumer` runs.
add_custom_target(knoll_consumers)

function(add_consumer_test name)
  add_test(NAME consumers.${name} COMMAND ${ARGN})
  set_tests_properties(consumers.${name} PROPERTIES LABELS consumer SKIP_RETURN_CODE 77)
endfunction()

function(add_skipped_test name package)
  add_consumer_test(${name} sh -c "echo 'skipped: ${name} is missing (${package})' && exit 77")
endfunction()

find_program(KNOLL_BLENDER blender)
add_executable(knoll_blender_corners blender_corners.c)
knoll_configure_test_target(knoll_blender_corners)
target_link_libraries(knoll_blender_corners PRIVATE knoll::knoll)
add_dependencies(knoll_consumers knoll_blender_corners knoll_cli)
if(KNOLL_BLENDER)
  # Blender takes the library of the first Python on the PATH, which must be the one that it links.
  get_filename_component(blender_folder "${KNOLL_BLENDER}" DIRECTORY)
  add_consumer_test(blender ${CMAKE_COMMAND} -E env "PATH=${blender_folder}" "${KNOLL_BLENDER}"
    --background --factory-startup -noaudio --threads 1 --python-exit-code 1
    --python "${CMAKE_CURRENT_SOURCE_DIR}/test_blender.py"
    -- $<TARGET_FILE:knoll_cli> $<TARGET_FILE:knoll_blender_corners>)
else()
  add_skipped_test(blender blender)
endif()

find_path(KNOLL_ASSIMP_INCLUDE_DIR assimp/cimport.h)
find_library(KNOLL_ASSIMP_LIBRARY assimp)
if(KNOLL_ASSIMP_INCLUDE_DIR AND KNOLL_ASSIMP_LIBRARY)
  knoll_add_test(assimp LIBRARIES knoll_test_command "${KNOLL_ASSIMP_LIBRARY}" LABELS consumer)
  target_include_directories(test_consumers_assimp SYSTEM PRIVATE "${KNOLL_ASSIMP_INCLUDE_DIR}")
  add_dependencies(knoll_consumers test_consumers_assimp)
else()
  add_skipped_test(assimp libassimp-dev)
endif()

find_package(Bullet QUIET)
if(BULLET_FOUND)
  enable_language(CXX)
  add_executable(test_consumers_bullet test_bullet.cpp rolling.cpp tracks.cpp)
  knoll_configure_test_target(test_consumers_bullet)
  set_target_properties(test_consumers_bullet PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
  target_include_directories(test_consumers_bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(test_consumers_bullet PRIVATE
    knoll_test_support knoll::knoll ${BULLET_LIBRARIES})
  add_consumer_test(bullet test_consumers_bullet)
  add_dependencies(knoll_consumers test_consumers_bullet)
else()
  add_skipped_test(bullet libbullet-dev)
endif()
