#include "delivery.h"

static struct run *current_run(const struct perf_delivery *delivery)
{
	return &delivery->description->recording->runs.items[delivery->run];
}

static struct error *start(struct perf_delivery *delivery, const struct record *first)
{
	struct perf_description *description = delivery->description;

	TRY(perf_description_publish(description, delivery->run, first, delivery->indexes));
	perf_dialect_init(&delivery->dialect, description, current_run(delivery)->arch);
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

static struct error *settle(struct perf_delivery *delivery, uint64_t time)
{
	TRY(deferred_settle(&delivery->deferred, &time));
	return time ? delivery->sink.settle(delivery->sink.context, time) : NULL;
}

static struct error *pass_on(struct perf_delivery *delivery, struct record *record, uint32_t event)
{
	uint32_t index = delivery->indexes[event];
	uint64_t cookie = perf_decoder_details(delivery->description->decoder)->cookie;

	record->event = index == PERF_NOT_AN_EVENT ? delivery->first_event : index;
	if (record->type == RECORD_SAMPLE && cookie)
		return deferred_take_sample(&delivery->deferred, cookie, record);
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
	for (size_t i = 0; i < count; i++) {
		record->sample.period = counters[i].gain;
		if (record->sample.period)
			TRY(pass_sample(delivery, record, counters[i].event));
	}
	return NULL;
}

/* perf leaves the CPU out of samples by default, but opens each event once for each CPU. */
static void note_core_type(struct perf_delivery *delivery, struct record *record)
{
	const struct perf_description *description = delivery->description;
	const char *core_type = description->events.items[record->event].core_type;
	uint64_t id = perf_decoder_details(description->decoder)->id;

	if (core_type && record->cpu == NO_CPU)
		record->cpu = map_get(&description->cpu_by_id, id) - 1;
	if (!core_type || record->cpu >= LIMIT_CPUS || map_get(&delivery->typed_cpus, record->cpu))
		return;
	map_set(&delivery->typed_cpus, record->cpu, true);
	recording_add_core_type(description->recording, record->cpu, core_type);
}

static struct error *pass_perf_map(struct perf_delivery *delivery, const struct record *sample)
{
	struct record record = {.type = RECORD_MAPPING,
				.time = sample->time,
				.pid = sample->pid,
				.tid = sample->tid,
				.cpu = sample->cpu,
				.mapping = {.path = "//anon", .executable = true}};
	size_t count;
	const struct symbol *symbols = stored_names_take_perf_map(
		&delivery->dialect.names, sample->pid, &count, &record.mapping.module);

	for (size_t i = 0; i < count; i++) {
		record.mapping.start = symbols[i].address;
		record.mapping.size = symbols[i].size;
		TRY(pass_on(delivery, &record, sample->event));
	}
	return NULL;
}

static struct error *deliver_sample(struct perf_delivery *delivery, struct record *record)
{
	const struct perf_counter *counters;
	size_t count = perf_decoder_counters(delivery->description->decoder, &counters);

	note_core_type(delivery, record);
	TRY(pass_perf_map(delivery, record));
	if (count)
		return pass_counters(delivery, record, counters, count);
	return pass_sample(delivery, record, record->event);
}

static bool is_unidentified_file(const struct raw_mapping *mapping)
{
	return mapping->executable && !mapping->in_kernel && !mapping->build_id.size &&
	       mapping->path[0] == '/' && mapping->path[1] != '/';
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
	/* An export has all losses in one such record, whatever their cause. */
	if (record->type == RECORD_LOST && perf_is_own_export(delivery->description))
		record->is_lost_in_kernel = false;
	delivery->latest_time = MAX(delivery->latest_time, record->time);
	if (!delivery->has_times)
		record->time = delivery->latest_time;
	if (type == ABI_RECORD_KSYMBOL) {
		bpf_symbols_take(&delivery->bpf, delivery->description->recording,
				 current_run(delivery)->arch, &record->mapping);
		return pass_on(delivery, record, record->event);
	}
	if (record->type == RECORD_MAPPING)
		perf_build_ids_identify(&delivery->description->build_ids,
					current_run(delivery)->arch, &record->mapping);
	if (record->type == RECORD_MAPPING && is_unidentified_file(&record->mapping))
		delivery->has_unidentified_file = true;
	perf_dialect_translate(&delivery->dialect, record);
	if (record->type == RECORD_SAMPLE)
		return deliver_sample(delivery, record);
	if (record->type == RECORD_EXIT)
		deferred_note_exit(&delivery->deferred, record);
	return pass_on(delivery, record, record->event);
}

struct error *perf_deliver_chain(struct perf_delivery *delivery, struct cursor *body)
{
	return deferred_take_chain(&delivery->deferred, body);
}

/* A ring read early in a round may since have gained records older than that round's latest. */
struct error *perf_deliver_round(struct perf_delivery *delivery)
{
	uint64_t settled = delivery->latest_time_before_round;

	delivery->latest_time_before_round = delivery->latest_time;
	delivery->samples_before_round = delivery->samples;
	delivery->rounds++;
	return settle(delivery, settled);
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
	TRY(pass_losses(delivery));
	TRY(settle(delivery, UINT64_MAX));
	bpf_symbols_apply(&delivery->bpf, delivery->description->recording);
	if (perf_is_simpleperf(delivery->description))
		stored_names_apply(&delivery->dialect.names);
	return NULL;
}

void perf_delivery_free(struct perf_delivery *delivery)
{
	map_free(&delivery->typed_cpus, NULL);
	perf_dialect_free(&delivery->dialect);
	bpf_symbols_free(&delivery->bpf);
	deferred_free(&delivery->deferred);
}
