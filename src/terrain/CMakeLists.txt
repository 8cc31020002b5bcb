target_sources(knoll_objects PRIVATE
  builder.c collider.c keep.c mesher.c pass.c query.c recipe.c selection.c stream.c terrain.c
  update.c)
