# The tests, and the backends and libraries that they load. New files are found by name.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Each folder of backends/ becomes the module NAME.so.
file(GLOB folders CONFIGURE_DEPENDS backends/*)
foreach(folder IN LISTS folders)
    cmake_path(GET folder STEM name)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    add_library(${name} MODULE ${sources})
    target_link_libraries(${name} PRIVATE qbench-core)
endforeach()
set_target_properties(qbench-core PROPERTIES POSITION_INDEPENDENT_CODE ON)
list(GET qbench_libraries 0 newest)
target_compile_definitions(faulty PRIVATE NEWEST_ONEDNN="${newest}")

# The newest oneDNN, with a fault that the environment chooses.
if(newest MATCHES "\\.so\\.3[^/]*$")
    add_library(libdnnl-wrapper MODULE wrapper/libdnnl.c wrapper/executions.c)
    target_include_directories(libdnnl-wrapper SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/onednn3-headers)
    target_link_libraries(libdnnl-wrapper PRIVATE ${newest} ${CMAKE_DL_LIBS} m)
    # The worker has loaded the OpenMP runtime.
    target_compile_options(libdnnl-wrapper PRIVATE ${OpenMP_C_FLAGS})
endif()

if(TARGET arena-tbb)
    qbench_add_tbb_module(libdnnl-tbb tbb/libdnnl.cpp)
endif()

# scripts/fuzz-readers links these. They are compiled here so that they keep compiling.
file(GLOB fuzz_harnesses CONFIGURE_DEPENDS fuzz/*.c)
add_library(fuzz-harnesses OBJECT ${fuzz_harnesses})
target_link_libraries(fuzz-harnesses PRIVATE qbench-core)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS unit_tests)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE qbench-core PkgConfig::CMOCKA PkgConfig::MPFR)
    add_test(NAME unit/${name} COMMAND ${name})
endforeach()

file(GLOB cli_tests CONFIGURE_DEPENDS cli/*_test.sh)
foreach(script IN LISTS cli_tests)
    cmake_path(GET script STEM name)
    add_test(NAME cli/${name} COMMAND bash ${script} ${PROJECT_BINARY_DIR})
    set_tests_properties(cli/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
        ENVIRONMENT OMP_WAIT_POLICY=passive)
endforeach()

# ctest knows the times only after a first run. The longest tests must start first even then, or one
# of them ends up running alone.
set_tests_properties(cli/no_fault_test cli/excuses_test cli/ab_test PROPERTIES COST 30)
set_tests_properties(cli/defects_test cli/faults_test cli/execution_faults_test
    cli/generic_faults_test cli/fuzz_base_test cli/fuzz_test PROPERTIES COST 10)
