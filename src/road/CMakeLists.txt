target_sources(knoll_objects PRIVATE
  banks.c crossings.c draft.c earthworks.c grade.c overlay.c portal.c road.c roadway.c stakes.c stretches.c
  supports.c tiles.c)
