/* Folded stacks, the input of most flame graph tools. */
#pragma once

#include <stdio.h>

#include "profile/profile.h"

/*
 * Writes "comm;root;...;leaf WEIGHT" once for each distinct stack of one event, in byte order.
 * In a name, a semicolon becomes a colon, and controls and invalid bytes become \xNN.
 */
void export_folded(struct profile *profile, uint32_t event, bool count_samples, FILE *out);
