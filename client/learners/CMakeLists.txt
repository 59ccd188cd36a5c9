querent_layer(querent_learners SOURCES *.c */*.c USES querent_oracle)
querent_table(querent_learners Learner learner client/learners/learner.h)
