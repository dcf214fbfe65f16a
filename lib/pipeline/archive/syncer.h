/* A thread that takes a growing file to the disk, since on flash that can block for seconds. */
#pragma once

#include <stdbool.h>

#include "base/error.h"

struct syncer;

/* `folder` is synced too, once, so that the file keeps its name after a power cut. */
struct error *syncer_create(int fd, int folder, struct syncer **syncer);

/* Syncs once more if it must or the file is more than moments old, and frees the syncer. */
struct error *syncer_finish(struct syncer *syncer, bool must_sync);
