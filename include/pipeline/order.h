/* Puts records in time order. Those of one time keep the order in which they came. */
#pragma once

#include "base/array.h"
#include "model/record.h"

struct ordered_record {
	uint64_t time, arrival;
	struct record *record;
};

/* A zeroed order is empty. */
struct order {
	ARRAY(struct ordered_record) heap;
	uint64_t arrivals;
	size_t footprint; /* of the records that it holds */
};

/* Takes over the record. */
void order_add(struct order *order, struct record *record);

/* Hands back the oldest record if it is not later than `time`; else NULL. */
struct record *order_next(struct order *order, uint64_t time);

void order_free(struct order *order);
