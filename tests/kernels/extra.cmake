target_link_libraries(test_kernels PRIVATE hwy::hwy)
set_source_files_properties(kernels/fast_math_caller.cpp PROPERTIES COMPILE_OPTIONS "-ffast-math;-ffp-contract=fast")
