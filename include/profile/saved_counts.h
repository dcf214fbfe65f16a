/* Counts from a file, as if `stat` had just made them. */
#pragma once

#include "format/stat_file.h"
#include "profile/count_series.h"

/* `core`, unless it is NULL, is what the file was counted on. */
struct error *count_series_from_file(const struct stat_file *file, const struct core_table *core,
				     struct count_series *series);
