target_sources(knoll_objects PRIVATE
  emit.c grid.c heightfield.c layers.c layout.c normal_map.c patch.c source.c surface.c)
target_sources(knoll_objects PRIVATE ruler.c whole_grid.c)
