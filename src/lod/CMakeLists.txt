target_sources(knoll_objects PRIVATE build.c frame.c lod.c nodes.c plan.c stitches.c update.c)
