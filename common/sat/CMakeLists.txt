querent_layer(querent_sat SOURCES *.c USES querent_common CaDiCaL)
