/* Figures that follow from counts: instructions per cycle, miss rates, stall shares. */
#pragma once

#include "profile/count_series.h"

struct metric {
	const char *name;  /* "instructions-per-cycle" */
	const char *unit;  /* "ratio", "percent" or "GHz" */
	const char *label; /* for people, after the value */
	double value;
};

/* The figure of one row. It needs its other event in the same scope, CPU, thread and core type. */
bool metric_of(const struct count_series *series, const struct count *count, struct metric *metric);
