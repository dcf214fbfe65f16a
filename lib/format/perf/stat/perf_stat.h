/* Reads what `perf stat` prints: as text, with -x or with -j. */
#pragma once

#include "format/stat_file.h"

/*
 * Intervals, CPUs and threads are added up, and lines that hold no count are passed over. `text` is
 * cut up.
 */
struct error *perf_stat_parse(char *text, struct stat_file *file);
