/* A teacher that contradicts itself. */
#pragma once

#include "client/oracle.h"

/* Gives a random answer to one query in `rarity`, and in place of every honest "yes". */
typedef struct Liar {
    Oracle oracle;
    Oracle *honest;
    Random *random;
    uint32_t rarity;
} Liar;

/* Borrows the oracle and the stream. */
Liar liar_over(Oracle *honest, Random *random, uint32_t rarity);
