foreach(name chunk heap quadric scan tin)
  knoll_add_test(${name})
endforeach()
knoll_add_test(order)
knoll_add_test(queue)
foreach(name draw_order mesh_bytes mesh_cases mesh_failures mesh_levels mesh_promises
    mesh_shortcuts)
  knoll_add_test(${name} SOURCES specimen.c)
endforeach()
