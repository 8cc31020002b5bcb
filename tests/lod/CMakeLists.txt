knoll_add_test(flights SOURCES flight.c watertight.c LABELS threads)
foreach(name changes choice gaps)
  knoll_add_test(${name} SOURCES flight.c watertight.c)
endforeach()
