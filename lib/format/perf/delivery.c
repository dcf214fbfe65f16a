#include "delivery.h"

static struct run *current_run(const struct perf_delivery *delivery)
{
	return &delivery->description->recording->runs.items[delivery->run];
}

static struct error *start(struct perf_delivery *delivery, const struct record *first)
{
	const struct perf_description *description = delivery->description;

	TRY(perf_description_publish(description, delivery->run, first, delivery->indexes));
	delivery->started = delivery->has_times = true;
	for (size_t i = description->events.count; i--;) {
		const struct perf_event_attr *attr = &description->events.items[i].attr;

		if (!attr->sample_id_all || !(attr->sample_type & PERF_SAMPLE_TIME))
			delivery->has_times = false;
		if (delivery->indexes[i] != PERF_NOT_AN_EVENT)
			delivery->first_event = delivery->indexes[i];
	}
	return NULL;
}

static struct error *pass_on(struct perf_delivery *delivery, struct record *record, uint32_t event)
{
	uint32_t index = delivery->indexes[event];

	record->event = index == PERF_NOT_AN_EVENT ? delivery->first_event : index;
	TRY(delivery->sink.take(delivery->sink.context, record_clone(record)));
	return delivery->has_times ? NULL
				   : delivery->sink.settle(delivery->sink.context, record->time);
}

static struct error *pass_sample(struct perf_delivery *delivery, struct record *record,
				 uint32_t event)
{
	struct run *run = current_run(delivery);

	if (delivery->indexes[event] == PERF_NOT_AN_EVENT)
		return NULL;
	if (!delivery->samples++ || record->time < run->start_time)
		run->start_time = record->time;
	run->duration_ns = delivery->latest_time - run->start_time;
	return pass_on(delivery, record, event);
}

/* With `-e {A,B}:S`, a sample stands for what each counter gained since the one before. */
static struct error *pass_counters(struct perf_delivery *delivery, struct record *record,
				   const struct perf_counter *counters, size_t count)
{
	bool per_thread = delivery->description->events.items[record->event].attr.inherit;

	for (size_t i = 0; i < count; i++) {
		uint64_t key = counters[i].id ^ key_pair(per_thread ? record->tid : 0, 0);
		uint64_t value = counters[i].value,
			 before = map_get(&delivery->counter_values, key);

		map_set(&delivery->counter_values, key, value);
		/* A value falls where a new thread has an old one's id. */
		record->sample.period = value < before ? value : value - before;
		if (record->sample.period)
			TRY(pass_sample(delivery, record, counters[i].event));
	}
	return NULL;
}

static struct error *deliver_sample(struct perf_delivery *delivery, struct record *record)
{
	const struct perf_counter *counters;
	size_t count = perf_decoder_counters(delivery->description->decoder, &counters);

	if (current_run(delivery)->call_graph == CALL_GRAPH_AUTO)
		record->sample.chain_source = CHAIN_OF_RETURNS;
	if (count)
		return pass_counters(delivery, record, counters, count);
	return pass_sample(delivery, record, record->event);
}

struct error *perf_deliver(struct perf_delivery *delivery, uint32_t type, struct record *record)
{
	if (!delivery->started)
		TRY(start(delivery, record));
	/* perf's own totals are the only losses without a time. */
	if (type == PERF_RECORD_LOST || (type == ABI_RECORD_LOST_SAMPLES && !record->time)) {
		uint64_t *lost = type == PERF_RECORD_LOST ? delivery->lost_in_rings
							  : delivery->lost_in_total;

		lost[record->event] += record->lost;
		return NULL;
	}
	delivery->latest_time = MAX(delivery->latest_time, record->time);
	if (!delivery->has_times)
		record->time = delivery->latest_time;
	if (record->type == RECORD_SAMPLE)
		return deliver_sample(delivery, record);
	if (record->type == RECORD_MAPPING)
		perf_description_identify(delivery->description, current_run(delivery)->arch,
					  &record->mapping);
	return pass_on(delivery, record, record->event);
}

/* A ring read early in a round may since have gained records older than that round's latest. */
struct error *perf_deliver_round(struct perf_delivery *delivery)
{
	uint64_t settled = delivery->latest_time_before_round;

	delivery->latest_time_before_round = delivery->latest_time;
	delivery->samples_before_round = delivery->samples;
	return settled ? delivery->sink.settle(delivery->sink.context, settled) : NULL;
}

static uint64_t sum(const uint64_t *values, size_t count)
{
	uint64_t total = 0;

	while (count--)
		total += *values++;
	return total;
}

/* A ring notes a loss only when it next has room, and under whichever event writes then. */
static struct error *pass_losses(struct perf_delivery *delivery)
{
	size_t count = delivery->description->events.count;
	const uint64_t *lost = delivery->lost_in_total;

	if (sum(delivery->lost_in_rings, count) > sum(lost, count))
		lost = delivery->lost_in_rings;
	for (uint32_t event = 0; event < count; event++) {
		struct record record = {
			.type = RECORD_LOST,
			.time = delivery->latest_time,
			.cpu = NO_CPU,
			.lost = lost[event],
		};

		if (record.lost)
			TRY(pass_on(delivery, &record, event));
	}
	return NULL;
}

struct error *perf_deliver_end(struct perf_delivery *delivery)
{
	uint64_t clock_offset = delivery->description->wall_less_sample_clock;

	if (!delivery->started)
		TRY(start(delivery, NULL));
	if (clock_offset && delivery->samples)
		current_run(delivery)->wall_time = current_run(delivery)->start_time + clock_offset;
	return pass_losses(delivery);
}

void perf_delivery_free(struct perf_delivery *delivery)
{
	map_free(&delivery->counter_values, NULL);
}
