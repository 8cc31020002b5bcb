knoll_add_test(rays)
