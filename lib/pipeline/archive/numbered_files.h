/* The names of a run's parts: armprof.1.data, armprof.2.data and so on for armprof.data. */
#pragma once

#include "recording_file.h"

struct numbered_files {
	char *stem;
	uint32_t last_number;
};

/* Goes on from the highest number that is there, so that no earlier run's file is replaced. */
struct error *numbered_files_start(const char *path, struct numbered_files *files);

/* As recording_file_open(), for the next name that is free. */
struct error *numbered_files_open_next(struct numbered_files *files, struct recording_file **file);

void numbered_files_free(struct numbered_files *files);
