target_link_libraries(test_theory PRIVATE Eigen3::Eigen)
