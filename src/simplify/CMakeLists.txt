add_subdirectory(mesh)
add_subdirectory(scan)
target_sources(knoll_objects PRIVATE
  band.c collapse.c decimate.c draw_order.c draw_tin.c exact.c fan.c flaws.c heap.c measure.c
  outline.c refine.c shake.c simplifier.c switch_distance.c tin.c)
