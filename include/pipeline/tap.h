/* The sink that hands a live run to the supervising thread, in parcels, as it goes. */
#pragma once

#include "model/parcel.h"
#include "pipeline/recorder_sink.h"

struct tap;

/* `archive`, unless zeroed, gets the stream too, and the requests to save, but is never finished.
 */
struct tap *tap_create(uint64_t interval_ns, const struct recorder_sink *archive);

struct recorder_sink tap_sink(struct tap *tap);

/*
 * The oldest that is complete, or NULL. The last ends an interval, however short. Those that are
 * left waiting for long lose their samples, which are then counted as lost.
 */
struct parcel *tap_take(struct tap *tap);

/* What recorder_save() does, between recorder_finish() and recorder_destroy(). */
struct error *tap_save_finished(struct tap *tap);

/* After the recorder. */
void tap_destroy(struct tap *tap);
DEFINE_AUTO(tap)
