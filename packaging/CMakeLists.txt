# What `cmake --install` and CPack ship. Every path is relative, so an installed tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(bundle_dir ${CMAKE_INSTALL_LIBDIR}/querent)
set(cmake_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Querent)
file(RELATIVE_PATH bin_to_bundle ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/querent)
set_target_properties(querent querentd PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_bundle}")
set_target_properties(libquerent PROPERTIES INSTALL_RPATH "$ORIGIN/querent")
# querentd finds its module in the build as it does once installed.
set_target_properties(querent-http PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${bin_to_bundle})
# Otherwise CMake pads the build's search path with empty entries, which load libraries from any working folder.
set_target_properties(querent querentd libquerent PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
# The older kind of search path also serves the bundled libraries' own dependencies.
set_property(TARGET querent querentd libquerent APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)

install(TARGETS querent querentd RUNTIME_DEPENDENCY_SET libraries)
install(TARGETS querent-http RUNTIME_DEPENDENCY_SET libraries DESTINATION ${bundle_dir})
install(TARGETS libquerent EXPORT Querent RUNTIME_DEPENDENCY_SET libraries
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
# Every library but the C runtime, which belongs to the machine. Only the tarball has them.
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION ${bundle_dir} COMPONENT bundle EXCLUDE_FROM_ALL
        PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv))\\.so")

install(FILES ../client/library/querent.h TYPE INCLUDE)
install(EXPORT Querent NAMESPACE Querent:: FILE QuerentConfig.cmake DESTINATION ${cmake_dir})
write_basic_package_version_file(QuerentConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/QuerentConfigVersion.cmake DESTINATION ${cmake_dir})

file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(querent.pc.in querent.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/querent.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(DIRECTORY ../client/python/querent DESTINATION lib/python3/dist-packages PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ../docs ../examples DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)
install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
foreach(program querent querentd)
  install(FILES completion.bash RENAME ${program}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endforeach()

configure_file(Manuals.cmake.in Manuals.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/Manuals.cmake)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME querent-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Querent project")
set(CPACK_PACKAGE_DESCRIPTION "querentd holds secret formulas and automata and answers queries about them.
querent runs learners against it. The package also holds the C library and
the Python client, for people who write their own learners.")
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/Tarball.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, graphviz, python3, slurm-client")
include(CPack)
