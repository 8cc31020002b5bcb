target_sources(knoll_objects PRIVATE convention.c error.c memory.c mesh.c sized.c version.c)
