target_sources(knoll_objects PRIVATE border.c skirt.c stitch.c
  copies.c joints.c partners.c rim.c seam_chunks.c shading.c thin.c unify.c)
