/* Accuracy on a hidden sample that is balanced between the labels. */
#pragma once

#include "common/distribution.h"
#include "common/target.h"

enum { SAMPLE_SIZE = 2000 }; /* unless the organiser says otherwise */

typedef struct Sample {
    uint32_t size;
    Distribution distribution;
} Sample;

/* Reads {"size":N,"distribution":SPEC}. */
bool sample_read(const cJSON *object, const Domain *domain, Sample *sample, Error *error);

/*
 * The mean, over the labels that the target takes, of the share of that label's points that the hypothesis
 * gets right. Each label has up to half the sample, in distinct points from the distribution. Where that runs
 * short, the rest are the `random` strategy's counterexamples to the opposite constant.
 */
double sample_accuracy(const Sample *sample, const Target *target, const char *seed,
                       const Concept *hypothesis);

/* Says `label` everywhere. The caller clears it. */
Concept concept_constant(const ConceptClass *class, const Domain *domain, bool label);
