target_link_libraries(test_embedded PRIVATE squasher::io ${CMAKE_DL_LIBS})
