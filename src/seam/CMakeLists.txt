target_sources(knoll_objects PRIVATE rim.c thin.c)
