target_sources(knoll_objects PRIVATE build.c frame.c lod.c nodes.c plan.c query.c stitches.c update.c)
