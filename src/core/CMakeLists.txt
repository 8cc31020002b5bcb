target_sources(knoll_objects PRIVATE
  emit.c grid.c heightfield.c layout.c patch.c source.c surface.c)
