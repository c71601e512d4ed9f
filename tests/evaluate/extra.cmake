target_link_libraries(test_evaluate PRIVATE TBB::tbb)
