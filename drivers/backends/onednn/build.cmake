# A module for each major version of oneDNN that is installed. Adds their targets to
# `qbench_modules`, and lists the libraries in `qbench_libraries`, newest first, but those for
# TBB or a thread pool last.
set(QBENCH_ONEDNN_PREFIXES "" CACHE STRING "Install prefixes of oneDNN, besides the usual ones")

# Adds "VERSION|INCLUDE FOLDER|LIBRARY" to `installs` if the prefix has oneDNN.
function(qbench_probe_onednn prefix)
    set(header ${prefix}/include/oneapi/dnnl/dnnl_version.h)
    if(NOT EXISTS ${header})
        return()
    endif()
    find_library(library NAMES libdnnl.so PATHS ${prefix} NO_DEFAULT_PATH NO_CACHE
        PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE} lib64 lib)
    file(STRINGS ${header} lines REGEX "#define DNNL_VERSION_(MAJOR|MINOR|PATCH) ")
    string(REGEX MATCHALL "[0-9]+" numbers "${lines}")
    list(JOIN numbers . version)
    if(library AND version VERSION_GREATER_EQUAL 2.3 AND version VERSION_LESS 4)
        file(REAL_PATH ${library} library)
        file(REAL_PATH ${prefix}/include include)
        set(installs ${installs} "${version}|${include}|${library}" PARENT_SCOPE)
    endif()
endfunction()

function(qbench_add_onednn_module major include)
    # A folder with oneDNN's headers alone: a prefix may hold others, which would shadow the system's.
    set(headers ${PROJECT_BINARY_DIR}/onednn${major}-headers)
    file(MAKE_DIRECTORY ${headers}/oneapi)
    file(CREATE_LINK ${include}/oneapi/dnnl ${headers}/oneapi/dnnl SYMBOLIC)

    file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/*.c
        ${PROJECT_SOURCE_DIR}/drivers/*/onednn.c)
    list(FILTER sources EXCLUDE REGEX "/api[^${major}][^/]*$")
    set(target qbench-onednn${major})
    add_library(${target} MODULE ${sources})
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME backend-onednn${major} C_VISIBILITY_PRESET hidden)
    target_include_directories(${target} SYSTEM BEFORE PRIVATE ${headers})
    target_link_libraries(${target} PRIVATE PkgConfig::GLIB OpenMP::OpenMP_C m)
    set(qbench_modules ${qbench_modules} ${target} PARENT_SCOPE)
endfunction()

function(qbench_find_onednn)
    file(GLOB fetched CONFIGURE_DEPENDS LIST_DIRECTORIES true ${PROJECT_SOURCE_DIR}/.onednn/*)
    cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST from_environment)
    set(installs)
    foreach(prefix IN LISTS QBENCH_ONEDNN_PREFIXES fetched CMAKE_PREFIX_PATH from_environment
            CMAKE_SYSTEM_PREFIX_PATH)
        qbench_probe_onednn("${prefix}")
    endforeach()
    if(NOT installs)
        message(FATAL_ERROR "No oneDNN from 2.3 to 3.x was found. Install libdnnl-dev, run "
            "scripts/get-onednn VERSION, or pass -DQBENCH_ONEDNN_PREFIXES=PREFIX, a folder with "
            "include/oneapi/dnnl/ and lib/libdnnl.so.")
    endif()
    list(REMOVE_DUPLICATES installs)
    list(SORT installs COMPARE NATURAL ORDER DESCENDING)
    set(libraries)
    set(other_runtimes)
    foreach(install IN LISTS installs)
        string(REPLACE "|" ";" parts "${install}")
        list(POP_FRONT parts version include library)
        message(STATUS "Found oneDNN ${version}: ${library}")
        file(STRINGS ${include}/oneapi/dnnl/dnnl_config.h other_runtime
            REGEX "^#define DNNL_CPU_THREADING_RUNTIME DNNL_RUNTIME_(TBB|THREADPOOL)")
        if(other_runtime)
            list(APPEND other_runtimes ${library})
        else()
            list(APPEND libraries ${library})
        endif()
        string(SUBSTRING ${version} 0 1 major)
        if(NOT TARGET qbench-onednn${major})
            qbench_add_onednn_module(${major} ${include})
        endif()
    endforeach()
    set(qbench_modules ${qbench_modules} PARENT_SCOPE)
    set(qbench_libraries ${libraries} ${other_runtimes} PARENT_SCOPE)
endfunction()

qbench_find_onednn()
