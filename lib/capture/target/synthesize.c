/* The records that the kernel would have sent, had the events been open from the start. */
#include "base/clock.h"
#include "base/procfs.h"
#include "lib/capture/private.h"
#include "model/process_maps.h"

static struct error *send_mappings(uint32_t pid, bool with_data, const struct drain_sink *sink)
{
	AUTO_MAPS struct process_maps maps = process_maps_read(pid);

	array_for_each(mapping, &maps) {
		struct record record = {.type = RECORD_MAPPING,
					.pid = pid,
					.tid = pid,
					.cpu = NO_CPU,
					.mapping = *mapping};

		if (mapping->executable || with_data)
			TRY(sink->take(sink->context, &record));
	}
	return NULL;
}

static struct error *send_name(uint32_t pid, uint32_t tid, const char *name,
			       const struct drain_sink *sink)
{
	struct record record = {
		.type = RECORD_COMM, .pid = pid, .tid = tid, .cpu = NO_CPU, .comm.name = name};

	return name ? sink->take(sink->context, &record) : NULL;
}

static struct error *send_process(uint32_t pid, bool with_data, const struct drain_sink *sink)
{
	AUTO_ARRAY struct id_list tids = {0};

	read_threads(pid, &tids);
	array_for_each(tid, &tids) {
		AUTO_FREE char *name = read_thread_name(pid, *tid);

		TRY(send_name(pid, *tid, name, sink));
	}
	return send_mappings(pid, with_data, sink);
}

struct error *capture_synthesize(struct capture *capture, const struct drain_sink *sink)
{
	AUTO_ARRAY struct id_list pids = {0};

	if (!target_is_attached(&capture->options->target))
		return NULL;
	if (capture->target.whole_cpus) {
		TRY(send_name(0, 0, "swapper", sink));
		read_numbered_entries("/proc", &pids);
	}
	array_for_each(pid, &capture->target.started_pids)
		array_push(&pids, *pid);
	array_for_each(pid, &pids)
		TRY(send_process(*pid, capture->sampling->data_addresses, sink));
	return NULL;
}

struct stamping {
	const struct drain_sink *sink;
	uint64_t time;
};

static struct error *stamp(void *context, struct record *record)
{
	const struct stamping *stamping = context;

	record->time = stamping->time;
	return stamping->sink->take(stamping->sink->context, record);
}

struct error *capture_synthesize_again(const struct capture *capture, uint32_t pid,
				       const struct drain_sink *sink)
{
	/* The time is taken first, so that an exec during the reading comes after it. */
	struct stamping stamping = {sink,
				    capture->info.monotonic_clock ? clock_ns(CLOCK_MONOTONIC) : 0};

	return send_process(pid, capture->sampling->data_addresses,
			    &(struct drain_sink){stamp, &stamping});
}
