# qbench_add_tests(NAME BATCH FILE [SHARDS N] [ARGS ARGUMENT...])
#
# Registers the CTest tests NAME.1 to NAME.N, which check the shards of a problem set. FILE lies
# in the current source folder, or is a shipped set such as inputs/ci.lua. Each test writes its
# report to NAME.I.csv in the current build folder.
function(qbench_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "BATCH;SHARDS" ARGS)
    if(NOT given_BATCH OR given_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: qbench_add_tests(NAME BATCH FILE [SHARDS N] [ARGS ARGUMENT...])")
    endif()
    if(NOT given_SHARDS)
        set(given_SHARDS 1)
    endif()
    # An option may be given only once.
    if(NOT given_ARGS MATCHES "(^|;)--mode")
        list(PREPEND given_ARGS --mode=check)
    endif()
    foreach(shard RANGE 1 ${given_SHARDS})
        add_test(NAME ${name}.${shard} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
            COMMAND qbench::qbench ${given_ARGS} "--batch=${given_BATCH}"
                --shard=${shard}/${given_SHARDS} "--csv=${CMAKE_CURRENT_BINARY_DIR}/${name}.${shard}.csv")
        set_tests_properties(${name}.${shard} PROPERTIES LABELS qbench)
    endforeach()
endfunction()
