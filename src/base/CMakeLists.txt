target_sources(knoll_objects PRIVATE angle.c convention.c convert.c error.c interleave.c memory.c mesh.c
  pool.c sized.c sort.c tangents.c tasks.c threads_posix.c threads_win32.c version.c view.c)
