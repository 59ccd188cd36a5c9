#include "client/oracle.h"

bool oracle_ask(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    answer_reset(answer, &oracle->domain);
    return query_count(query) == 0 || oracle->ask(oracle, query, answer, error);
}

bool oracle_mq_vectors(Oracle *oracle, const Vectors *vectors, Answer *answer, Error *error) {
    return oracle_ask(oracle, &(Query){QUERY_MQ, .points = &(Points){.vectors = *vectors}}, answer, error);
}

bool oracle_mq_words(Oracle *oracle, const Words *words, Answer *answer, Error *error) {
    return oracle_ask(oracle, &(Query){QUERY_MQ, .points = &(Points){.words = *words}}, answer, error);
}

bool oracle_rp(Oracle *oracle, const LiteralSets *sets, Answer *answer, Error *error) {
    return oracle_ask(oracle, &(Query){QUERY_RP, .sets = sets}, answer, error);
}

bool oracle_eq(Oracle *oracle, Concept hypothesis, Answer *answer, Error *error) {
    return oracle_ask(oracle, &(Query){QUERY_EQ, .hypothesis = &hypothesis}, answer, error);
}
