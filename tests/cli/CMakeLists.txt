add_library(knoll_test_command STATIC command.c)
knoll_configure_test_target(knoll_test_command)
target_compile_definitions(knoll_test_command PRIVATE "KNOLL_COMMAND=\"$<TARGET_FILE:knoll_cli>\"")
target_link_libraries(knoll_test_command PUBLIC knoll_test_files)
add_dependencies(knoll_test_command knoll_cli)

knoll_add_test(results LIBRARIES knoll_test_command LABELS threads)
knoll_add_test(failures LIBRARIES knoll_test_command)
knoll_add_test(simplify LIBRARIES knoll_test_command)
