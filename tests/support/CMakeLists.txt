target_sources(knoll_test_support PRIVATE check.c ledger.c random.c)
