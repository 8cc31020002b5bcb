knoll_add_test(grid)
knoll_add_test(heightfield)
