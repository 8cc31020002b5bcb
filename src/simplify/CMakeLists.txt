add_subdirectory(mesh)
target_sources(knoll_objects PRIVATE
  band.c collapse.c decimate.c exact.c fan.c flaws.c heap.c measure.c outline.c refine.c scan.c
  scan_avx2.c shake.c simplifier.c tin.c)
target_sources(knoll_objects PRIVATE draw_order.c draw_tin.c switch_distance.c)
