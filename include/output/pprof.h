/* pprof's profile.proto, gzipped. */
#pragma once

#include <stdio.h>

#include "profile/profile.h"

/*
 * Writes every selected event. The first sample type counts samples, and one for each event follows
 * with its weight. Each sample has the labels comm, pid, tid and event.
 */
struct error *export_pprof(struct profile *profile, FILE *out);
