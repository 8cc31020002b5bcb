target_sources(knoll_objects PRIVATE
  cap.c delaunay.c knots.c plane.c profile.c rails.c scanline.c shapes.c template.c winding.c)
