foreach(name line earthworks meshes bad_input)
  knoll_add_test(${name} SOURCES scene.c)
endforeach()
