knoll_add_test(profile)

add_library(knoll_test_rig STATIC rig.c solid.c)
knoll_configure_test_target(knoll_test_rig)
target_link_libraries(knoll_test_rig PUBLIC knoll_test_support knoll::knoll)

foreach(name cases paths promises failures)
  knoll_add_test(${name} LIBRARIES knoll_test_rig)
endforeach()
