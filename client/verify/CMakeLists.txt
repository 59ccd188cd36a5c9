querent_layer(querent_verify SOURCES *.c USES querent_session querent_sat)
