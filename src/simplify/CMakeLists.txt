target_sources(knoll_objects PRIVATE
  band.c decimate.c exact.c fan.c heap.c measure.c outline.c refine.c scan.c scan_avx2.c simplifier.c tin.c)
