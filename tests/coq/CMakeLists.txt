# The proofs are compiled by the tests, so building the program needs no Coq.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
set(python ${Python3_EXECUTABLE} -B)
set(compiled ${CMAKE_CURRENT_BINARY_DIR}/proofs)

add_test(NAME "coq: the proofs hold, with standard axioms, as claims.tsv says"
         COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/audit.py ${PROJECT_SOURCE_DIR}/proofs/coq ${compiled})
add_test(NAME "coq: the audit refuses planted faults" COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/planted_faults.py)
add_test(NAME "coq: the definitions lie in the program's enclosures"
         COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/enclosures.py $<TARGET_FILE:squasher_program>
                 ${PROJECT_SOURCE_DIR}/examples/data ${compiled})
add_test(NAME "coq: halving a rounding constant makes a proof fail"
         COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/halved_constants.py ${compiled})
add_test(NAME "coq: the proofs that prove exports are accepted"
         COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/exported.py $<TARGET_FILE:squasher_program>
                 ${PROJECT_SOURCE_DIR}/tests/data/inequalities.txt)

set_tests_properties("coq: the proofs hold, with standard axioms, as claims.tsv says"
                     PROPERTIES FIXTURES_SETUP coq_proofs PROCESSORS 2 COST 1000)
set_tests_properties("coq: the definitions lie in the program's enclosures"
                     "coq: halving a rounding constant makes a proof fail" PROPERTIES FIXTURES_REQUIRED coq_proofs)
