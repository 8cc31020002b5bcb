target_sources(knoll_objects PRIVATE convention.c error.c memory.c mesh.c pool.c sized.c tasks.c
  threads_posix.c threads_win32.c version.c view.c)
