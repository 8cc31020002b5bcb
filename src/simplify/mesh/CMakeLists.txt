target_sources(knoll_objects PRIVATE
  chain.c emit.c guard.c link.c net.c price.c queue.c reduce.c reducer.c replay.c trends.c weld.c)
