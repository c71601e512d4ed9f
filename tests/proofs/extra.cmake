target_link_libraries(test_proofs PRIVATE squasher::proofs)
