querent_layer(querent_verify SOURCES *.c USES querent_protocol querent_sat)
