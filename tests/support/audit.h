/* An oracle that notes all that a teacher says, and holds it against the witness at the end. */
#pragma once

#include "tests/support/local_oracle.h"

typedef struct Audit {
    Oracle oracle;
    Teacher *teacher; /* owned */
    Counts counts;
    Points points; /* from MQs and counterexamples */
    ByteArray labels;
    LiteralSets sets;
    ByteArray possible;
    ARRAY(Concept) accepted;
    Answer answer; /* of the last audit_eq(), audit_mq() or audit_rp() */
} Audit;

Audit audit_spec(const char *spec, const char *seed);
void audit_clear(Audit *audit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Audit, audit_clear)

bool audit_eq(Audit *audit, Concept hypothesis);
/* For n <= 64. */
bool audit_mq(Audit *audit, uint64_t vector);
bool audit_rp(Audit *audit, LiteralSet set);
/* Runs a learner that must succeed, and returns what it learned. */
Concept audit_learn(Audit *audit, const Learner *learner);

/* Submits, and fails the test unless the witness agrees with every answer and with the verdict. */
bool audit_submit(Audit *audit, Concept hypothesis);
/* Whether the two teachers have given the same answers. */
bool audits_agree(const Audit *one, const Audit *other);

/* The minterms of the function with these 2^n labels, by brute force, for n <= 10. */
LiteralSets brute_minterms(const uint8_t *table, uint32_t n);
bool brute_possible(const LiteralSets *minterms, LiteralSet set);
/* Up to `most` literals, which may repeat; one in eight is negative where `mostly_positive` is set. */
void random_literals(Random *random, uint32_t n, uint32_t most, bool mostly_positive, LiteralSets *sets);
