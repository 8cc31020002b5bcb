knoll_add_test(flights SOURCES flight.c watertight.c LABELS threads)
