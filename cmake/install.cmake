# A relocatable tree. lib/qbench is laid out like a build folder, and bin/qbench links into it.
install(TARGETS qbench qbench-worker ${qbench_modules} DESTINATION lib/qbench)
install(DIRECTORY inputs DESTINATION share/qbench)
install(DIRECTORY include/qbench DESTINATION include)
install(DIRECTORY docs examples DESTINATION share/doc/qbench)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/qbench)
install(FILES cmake/qbench-config.cmake cmake/qbench-add-tests.cmake DESTINATION lib/cmake/qbench)
install(FILES cmake/completion.bash DESTINATION share/bash-completion/completions RENAME qbench)

set(links ${PROJECT_BINARY_DIR}/links)
file(MAKE_DIRECTORY ${links})
file(CREATE_LINK ../lib/qbench/qbench ${links}/qbench SYMBOLIC)
file(CREATE_LINK ../../share/qbench/inputs ${links}/inputs SYMBOLIC)
install(FILES ${links}/qbench DESTINATION bin)
install(FILES ${links}/inputs DESTINATION lib/qbench)

add_custom_command(TARGET qbench POST_BUILD VERBATIM
    COMMAND bash ${PROJECT_SOURCE_DIR}/cmake/man-page $<TARGET_FILE:qbench> ${PROJECT_BINARY_DIR}/qbench.1)
install(FILES ${PROJECT_BINARY_DIR}/qbench.1 DESTINATION share/man/man1)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    set(CPACK_GENERATOR DEB TGZ)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_PACKAGE_CONTACT "qbench maintainers")
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    # oneDNN is opened at run time, so dpkg-shlibdeps does not see it. Debian 13 has 3.7 under the
    # name libdnnl3.6.
    if(TARGET qbench-onednn2 AND TARGET qbench-onednn3)
        set(CPACK_DEBIAN_PACKAGE_DEPENDS "libdnnl2 | libdnnl3.6 | libdnnl3 | libdnnl-dev")
    elseif(TARGET qbench-onednn2)
        set(CPACK_DEBIAN_PACKAGE_DEPENDS libdnnl2)
    else()
        set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libdnnl3.6 | libdnnl3 | libdnnl-dev (>= 3)")
    endif()
    include(CPack)
endif()
