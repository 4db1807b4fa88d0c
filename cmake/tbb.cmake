# The module that drives TBB builds of oneDNN. It is made only where there are C++ and oneTBB.
include(CheckLanguage)

function(qbench_add_tbb_module name source)
    add_library(${name} MODULE ${source})
    # The flags for C do not apply. Nor do sanitizers, as this may be another maker's compiler.
    set_target_properties(${name} PROPERTIES LINK_OPTIONS ""
        COMPILE_OPTIONS "-O2;-Wall;-Wextra;-Wshadow;-Wconversion")
    target_include_directories(${name} SYSTEM PRIVATE ${TBB_HEADERS})
    target_link_libraries(${name} PRIVATE ${TBB_LIBRARY})
endfunction()

find_path(TBB_HEADERS oneapi/tbb/task_arena.h)
find_library(TBB_LIBRARY tbb)
if(TBB_HEADERS AND TBB_LIBRARY)
    # A failed search would be remembered, even after a compiler is installed.
    if(NOT CMAKE_CXX_COMPILER)
        unset(CMAKE_CXX_COMPILER CACHE)
    endif()
    check_language(CXX)
    if(CMAKE_CXX_COMPILER)
        enable_language(CXX)
        qbench_add_tbb_module(arena-tbb harness/worker/arena_tbb.cpp)
        list(APPEND qbench_modules arena-tbb)
    endif()
endif()
