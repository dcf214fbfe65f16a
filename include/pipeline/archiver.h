/* The sink that writes an armprof.data. */
#pragma once

#include "pipeline/recorder_sink.h"
#include "pipeline/recording_file.h"

struct archiver;

/* `max_size` is 0 for no limit. The file must be open, and outlive the archiver. */
struct archiver *archiver_create(struct recording_file *file, uint64_t max_size);

struct recorder_sink archiver_sink(struct archiver *archiver);

void archiver_destroy(struct archiver *archiver);
DEFINE_AUTO(archiver)
