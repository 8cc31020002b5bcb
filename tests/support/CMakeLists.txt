target_sources(knoll_test_support PRIVATE check.c ledger.c random.c)
target_sources(knoll_test_support PRIVATE engines.c fingerprint.c ground.c guarantees.c)
