querent_layer(querent_store SOURCES ../store/*.c USES querent_common PkgConfig::SQLITE)
# The referee runs the built-in learners. They still see nothing but an oracle.
querent_layer(querent_contest SOURCES ../contest/*.c USES querent_server querent_store querent_learners)
querent_layer(querent_web SOURCES ../web/*.c USES querent_contest PkgConfig::MICROHTTPD)

# The pages are compiled in, so that the program needs no files beside it.
file(GLOB pages CONFIGURE_DEPENDS ../web/pages/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(rows "")
foreach(page IN LISTS pages)
  get_filename_component(name ${page} NAME)
  file(READ ${page} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
  string(APPEND rows "    {\"${name}\", \"${bytes}\"},\n")
endforeach()
file(CONFIGURE OUTPUT pages.c CONTENT "#include \"server/web/pages.h\"\n\nconst Page pages[] = {\n@rows@    {0},\n};\n" @ONLY)
target_sources(querent_web PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/pages.c)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(querentd ${sources})
target_link_libraries(querentd PRIVATE querent_server querent_web)
querent_strict(querentd)
