knoll_add_test(profile)
