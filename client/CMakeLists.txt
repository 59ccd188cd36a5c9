querent_layer(querent_oracle SOURCES oracle.c USES querent_common)
add_subdirectory(learners)
