target_sources(knoll_objects PRIVATE box_tree.c index_set.c bvh.c ray.c)
