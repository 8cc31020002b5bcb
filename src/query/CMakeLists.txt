target_sources(knoll_objects PRIVATE box_tree.c index_set.c mesh_index.c ray.c)
