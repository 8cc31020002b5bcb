target_sources(knoll_objects PRIVATE
  copies.c joints.c partners.c rim.c seam_chunks.c shading.c thin.c unify.c)
