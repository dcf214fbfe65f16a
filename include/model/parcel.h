/* A second or less of a live run. It stands alone, so that another thread can take it over. */
#pragma once

#include "model/recording.h"

struct parcel {
	struct recording *recording; /* its events' totals are those since the start */
	ARRAY(struct sample) samples;
	uint64_t duration_ns;
	bool ends_interval;
};

static inline void parcel_destroy(struct parcel *parcel)
{
	recording_destroy(parcel->recording);
	array_free(&parcel->samples);
	free(parcel);
}
DEFINE_AUTO(parcel)
