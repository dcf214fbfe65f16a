/* A profile as perf.data, for perf, hotspot and samply. */
#pragma once

#include <stdio.h>

#include "profile/profile.h"

/*
 * The profile must have kept its samples. A pipe or socket gets pipe mode, anything else file
 * mode. A failed write is left in the stream's error flag.
 */
struct error *export_perf(struct profile *profile, FILE *out);
