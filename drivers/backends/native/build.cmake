file(GLOB native_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
add_library(qbench-native MODULE ${native_sources})
set_target_properties(qbench-native PROPERTIES OUTPUT_NAME backend-native)
target_compile_definitions(qbench-native PRIVATE NATIVE_VERSION="${PROJECT_VERSION}")
# Kernels may fuse roundings, unlike references. Clang warns of each loop that it leaves scalar, as
# it must where the baseline ISA cannot round a vector.
target_compile_options(qbench-native PRIVATE -ffp-contract=fast
    $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
target_link_libraries(qbench-native PRIVATE OpenMP::OpenMP_C m)
list(APPEND qbench_modules qbench-native)
