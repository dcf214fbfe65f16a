/* Loads the sides of `diff -M`. */
#pragma once

#include "profile/metric_diff.h"
#include "session/session.h"

/* A side is a recording, a folder of them, which are merged, or saved counts. */
struct error *session_load_metric_side(struct session *session, const char *path,
				       const struct metric_choice *choice, enum side side,
				       struct metric_diff *diff);
