add_library(libquerent SHARED runs.c queries.c)
add_library(Querent::querent ALIAS libquerent)
target_link_libraries(libquerent PRIVATE querent_session)
# Hidden visibility is not enough: GCC exports functions that are cloned for several processors.
target_link_options(libquerent PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(libquerent INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
set_target_properties(libquerent PROPERTIES OUTPUT_NAME querent EXPORT_NAME querent
                      VERSION ${PROJECT_VERSION} SOVERSION 0)
querent_strict(libquerent)
