querent_layer(querent_common SOURCES *.c formula/*.c dnf/*.c dfa/*.c
              USES PkgConfig::GLIB PkgConfig::CJSON PkgConfig::SODIUM m)
querent_table(querent_common ConceptClass class common/target.h)
add_subdirectory(formats)
add_subdirectory(sat)
