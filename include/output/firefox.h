/* The Firefox Profiler's processed format. */
#pragma once

#include <stdio.h>

#include "profile/profile.h"

/* The first selected event, from a view that has its samples. */
struct error *export_firefox(struct profile *profile, FILE *out);
