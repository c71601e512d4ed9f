target_link_libraries(test_threads PRIVATE squasher::proofs squasher::io)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  add_test(NAME "threads: ThreadSanitizer sees a race between two workers" COMMAND test_threads "[.race]")
  set_tests_properties("threads: ThreadSanitizer sees a race between two workers"
                       PROPERTIES PASS_REGULAR_EXPRESSION "ThreadSanitizer: data race")
endif()
