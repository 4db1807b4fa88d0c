cmake_minimum_required(VERSION 3.20)
project(qbench VERSION 1.0.0 LANGUAGES C
    DESCRIPTION "Conformance and benchmarking harness for oneDNN")

option(QBENCH_TESTS "Build the tests, which need cmocka and MPFR" OFF)
option(QBENCH_SANITIZE "Build with ASan and UBSan" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The programs and modules find each other, and the problem sets, in one folder.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_SHARED_MODULE_PREFIX "")
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/inputs ${PROJECT_BINARY_DIR}/inputs SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/.onednn ${PROJECT_BINARY_DIR}/onednn SYMBOLIC)

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.70)
pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua>=5.4)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash>=0.8)
find_library(CSV_LIBRARY csv REQUIRED)

include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
    -Wformat=2 -Wvla -Wno-missing-field-initializers $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>
    $<$<C_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical> $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
# Checking is slow without optimization, so only a Debug build goes without it.
add_compile_options("$<$<NOT:$<CONFIG:Debug>>:-O2;-ftree-vectorize>")
# The error bounds count roundings, so the compiler may not fuse any. Drivers keep their own structs
# in byte arrays of the harness's.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -fno-strict-aliasing)
# The worker must not load libstdc++ before oneDNN does, so it links only what it calls.
add_link_options(LINKER:--as-needed)
if(QBENCH_SANITIZE)
    add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS references/*.c drivers/*.c harness/*.c)
list(FILTER core_sources EXCLUDE REGEX "/drivers/(backends/.*|[^/]*/onednn\\.c)$")
list(FILTER core_sources EXCLUDE REGEX "/harness/(cli/[^/]*|worker/main\\.c)$")
add_library(qbench-core STATIC ${core_sources})
# These passes turn choices between values into branches, and the loops then do not vectorize.
file(GLOB_RECURSE vectorized CONFIGURE_DEPENDS references/*.c harness/data/generate.c)
set_source_files_properties(${vectorized} PROPERTIES COMPILE_OPTIONS
    "$<$<C_COMPILER_ID:GNU>:-fno-thread-jumps;-fno-tree-pre;-fno-tree-sink>")
set_property(SOURCE references/common/tile.c APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=fast)
target_link_libraries(qbench-core PUBLIC OpenMP::OpenMP_C PkgConfig::GLIB PkgConfig::LUA
    PkgConfig::JANSSON PkgConfig::HWLOC PkgConfig::XXHASH ${CSV_LIBRARY} ${CMAKE_DL_LIBS} m)

include(drivers/backends/onednn/build.cmake)
include(drivers/backends/native/build.cmake)
include(cmake/tbb.cmake)
include(harness/page/build.cmake)
include(cmake/programs.cmake)
include(cmake/qbench-add-tests.cmake)
include(cmake/install.cmake)

if(QBENCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
