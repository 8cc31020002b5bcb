target_sources(knoll_objects PRIVATE
  chain.c emit.c guard.c key.c link.c net.c planes.c price.c queue.c reduce.c reducer.c replay.c
  scout.c screen.c trends.c weld.c)
