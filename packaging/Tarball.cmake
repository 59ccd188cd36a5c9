# CPack reads this once for each generator. The .deb depends on its libraries, and the tarball holds them.
if(CPACK_GENERATOR STREQUAL "TGZ")
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} querent bundle /)
endif()
