function(knoll_add_example name)
  add_executable(example_${name} ${name}.c mountains.c)
  knoll_configure_target(example_${name})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(example_${name} PRIVATE ${ARGN} $<$<BOOL:${KNOLL_MATH_LIBRARY}>:m>)
endfunction()

knoll_add_example(endless knoll::knoll)
knoll_add_example(island)
