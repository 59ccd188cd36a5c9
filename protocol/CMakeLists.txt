querent_layer(querent_protocol SOURCES *.c USES querent_common OpenSSL::SSL)
