querent_layer(querent_store SOURCES ../store/*.c USES querent_common PkgConfig::SQLITE)
# The referee runs the built-in learners. They still see nothing but an oracle.
querent_layer(querent_contest SOURCES ../contest/*.c USES querent_server querent_store querent_learners)
querent_layer(querent_web SOURCES ../web/*.c USES querent_contest ${CMAKE_DL_LIBS})
add_library(querent-http MODULE ../http/http.c)
target_link_libraries(querent-http PRIVATE PkgConfig::GLIB PkgConfig::MICROHTTPD)
set_target_properties(querent-http PROPERTIES PREFIX "")
querent_strict(querent-http)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(querentd ${sources})
target_link_libraries(querentd PRIVATE querent_server querent_web)
add_dependencies(querentd querent-http)
querent_strict(querentd)
