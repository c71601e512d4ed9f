add_dependencies(test_cli squasher_program)
target_link_libraries(test_cli PRIVATE squasher::io)
target_compile_definitions(test_cli PRIVATE SQUASHER_PROGRAM="$<TARGET_FILE:squasher_program>")
