add_executable(knoll_cli
  bake.c flags.c info.c main.c materials.c outputs.c profiles.c progress.c reading.c report.c
  simplify.c spelling.c stopwatch.c sweep.c)
target_sources(knoll_cli PRIVATE bake_folder.c bake_ground.c bake_pictures.c bake_request.c place.c)
target_sources(knoll_cli PRIVATE bake_roads.c road_request.c)
target_sources(knoll_cli PRIVATE bake_view.c level_request.c)
knoll_configure_target(knoll_cli)
knoll_configure_io_target(knoll_cli)
set_target_properties(knoll_cli PROPERTIES OUTPUT_NAME knoll)
target_link_libraries(knoll_cli PRIVATE knoll::io Threads::Threads)
