querent_layer(querent_formats SOURCES *.c USES querent_common PkgConfig::CGRAPH PkgConfig::EXPAT)
querent_table(querent_formats Format format common/formats/format.h)
