target_link_libraries(test_io PRIVATE squasher::io onnx_proto ZLIB::ZLIB)
