target_link_libraries(test_scalars PRIVATE Eigen3::Eigen)

# The pitfalls again, from a caller that is compiled and linked with -ffast-math and so starts with subnormals off.
add_executable(test_fast_math_caller scalars/pitfalls.cpp)
target_compile_options(test_fast_math_caller PRIVATE -ffast-math -ffp-contract=fast)
target_link_options(test_fast_math_caller PRIVATE -ffast-math)
target_link_libraries(test_fast_math_caller PRIVATE squasher_test_support Catch2::Catch2WithMain)
add_test(NAME "scalars: the pitfalls from a caller with -ffast-math" COMMAND test_fast_math_caller)
