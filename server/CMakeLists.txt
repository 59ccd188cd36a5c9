add_subdirectory(teacher)
querent_layer(querent_server SOURCES *.c lab/*.c net/*.c
              USES querent_teacher querent_protocol querent_formats PkgConfig::LIBUV)
add_subdirectory(program)
