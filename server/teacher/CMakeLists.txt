querent_layer(querent_teacher SOURCES *.c USES querent_common querent_sat)
querent_table(querent_teacher Strategy strategy server/teacher/teacher.h)
querent_table(querent_teacher Adversary adversary server/teacher/teacher.h)
