add_subdirectory(profile)
target_sources(knoll_objects PRIVATE
  frames.c mend.c path.c plan.c ring.c skin.c spans.c stations.c sweep.c)
