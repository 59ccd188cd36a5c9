querent_layer(querent_oracle SOURCES oracle.c USES querent_common)
add_subdirectory(learners)

# The oracle over the wire. It needs no learners and no file formats, so that libquerent can stand on it.
querent_layer(querent_session SOURCES transport.c pacing.c session.c session_oracle.c private_server.c
              USES querent_oracle querent_protocol)
querent_layer(querent_attempt SOURCES attempt.c result.c result_log.c transcript.c
              USES querent_session querent_learners)

file(GLOB sources CONFIGURE_DEPENDS commands/*.c arena/*.c)
add_executable(querent ${sources})
target_link_libraries(querent PRIVATE querent_attempt querent_formats)
querent_strict(querent)
querent_table(querent Command command client/commands/command.h)

add_subdirectory(verify)
target_link_libraries(querent PRIVATE querent_verify)
add_subdirectory(library)
