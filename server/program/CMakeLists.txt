file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(querentd ${sources})
target_link_libraries(querentd PRIVATE querent_server)
querent_strict(querentd)
