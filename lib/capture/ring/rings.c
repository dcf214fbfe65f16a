/* A recording's rings: how large they are, and reading them. */
#include <unistd.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "format/perf_record.h"
#include "lib/capture/private.h"
#include "lib/capture/wall/wall_events.h"

#define KIB UINT64_C(1024)
#define MIB (KIB * KIB)

#define RING_HOLDS_MS 50
#define SMALLEST_DEFAULT_RING (256 * KIB)
#define LARGEST_DEFAULT_RING (64 * MIB)
#define LARGEST_RING (1024 * MIB)
#define ALL_RINGS_BUDGET (512 * MIB)
#define PART_FOR_RINGS 32 /* of memory */
/* The largest copy is the default where its rings take no more than this part of memory. */
#define PART_FOR_LARGEST_COPY 256
#define SAMPLE_WITHOUT_STACK 512 /* bytes, with registers and a chain of usual depth */
#define SMALLEST_USEFUL_COPY (4 * KIB)
/* The reader can wait this long for a busy CPU, and a short stack is better than a lost sample. */
#define RING_MUST_HOLD_MS 20
#define SMALLEST_COPY KIB

/* Guesses, for an event with a fixed period. */
#define SOFTWARE_EVENTS_PER_S 250000
#define MOST_SAMPLES_PER_S 100000

static uint64_t samples_per_second(const struct selector *selector)
{
	bool is_fast = selector_is_clock(selector) || selector_is_hardware(selector);

	if (selector->frequency)
		return selector->frequency;
	return MIN((is_fast ? NS_PER_S : SOFTWARE_EVENTS_PER_S) / selector->period,
		   MOST_SAMPLES_PER_S);
}

static uint64_t samples_of_all(const struct capture *capture)
{
	uint64_t rate = 0;

	array_for_each(selector, &capture->selectors)
		rate += selector_is_helper(selector) ? 0 : samples_per_second(selector);
	return rate;
}

/* Bytes that one busy CPU writes in that time. */
static uint64_t bytes_to_hold(const struct capture *capture, uint64_t stack_copy_size, unsigned ms)
{
	return MAX(samples_of_all(capture) * ms / 1000, 4) *
	       (stack_copy_size + SAMPLE_WITHOUT_STACK);
}

static size_t round_up_to_ring(uint64_t bytes)
{
	size_t size = page_size();

	while (size < MIN(bytes, LARGEST_RING))
		size *= 2;
	return size;
}

/* With all of them in that part of memory. */
static size_t default_ring_size(const struct capture *capture, uint32_t stack_copy_size,
				unsigned part)
{
	uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * page_size();
	uint64_t budget = MIN(memory / part, ALL_RINGS_BUDGET) / capture->target.present.count;
	size_t size = round_up_to_ring(
		MAX(bytes_to_hold(capture, stack_copy_size, RING_HOLDS_MS), SMALLEST_DEFAULT_RING));

	while (size > MIN(budget, LARGEST_DEFAULT_RING) && size > SMALLEST_DEFAULT_RING)
		size /= 2;
	return size;
}

/* The kernel stops at the stack's top, so only deep threads pay for a larger copy. */
static bool takes_largest_copy(const struct capture *capture, size_t ring_size)
{
	const struct sampling_options *asked = capture->options->sampling;

	return asked->call_graph == CALL_GRAPH_AUTO && !asked->stack_copy_size &&
	       capture->settled.stack_copy_size &&
	       bytes_to_hold(capture, LIMIT_STACK_COPY, RING_HOLDS_MS) <= ring_size;
}

static void shrink_stack_copy(struct capture *capture, size_t ring_size, const char *remedy)
{
	uint32_t wanted = capture->settled.stack_copy_size, size = wanted;

	while (size > SMALLEST_USEFUL_COPY &&
	       bytes_to_hold(capture, size, RING_HOLDS_MS) > ring_size)
		size /= 2;
	while (size > SMALLEST_COPY && bytes_to_hold(capture, size, RING_MUST_HOLD_MS) > ring_size)
		size /= 2;
	size = (uint32_t)MIN(size, ring_size / 4);
	capture->settled.stack_copy_size = size;
	if (size < wanted && remedy)
		WARN(capture->warnings, stack_copy_shrunk, FIGURE(size, size),
		     FIGURE(wanted, wanted), FIGURE(ring, ring_size), FIGURE(remedy, remedy));
}

static void drop_stack_copy(struct capture *capture)
{
	if (capture->settled.stack_copy_size)
		WARN(capture->warnings, no_stack_copies);
	capture->settled.stack_copy_size = 0;
}

struct error *rings_create(struct capture *capture)
{
	const struct sampling_options *asked = capture->options->sampling;
	uint64_t asked_size =
		asked->ring_bytes ?: MIN(asked->ring_pages, LARGEST_RING) * page_size();

	if (!(capture->kernel.features & FEATURE_USER_STATE))
		drop_stack_copy(capture);

	size_t wanted = asked_size ? round_up_to_ring(asked_size)
				   : default_ring_size(capture, capture->settled.stack_copy_size,
						       PART_FOR_RINGS);
	size_t roomy = default_ring_size(capture, LIMIT_STACK_COPY, PART_FOR_LARGEST_COPY);
	size_t size = !asked_size && takes_largest_copy(capture, roomy) ? roomy : wanted;

	TRY(cpu_contexts_create(&capture->kernel, attr_for_dummy(&capture->kernel, asked),
				&capture->target.present, &size, asked_size ? size : page_size(),
				&capture->contexts));

	/* `ulimit -l` is no use: armprof has raised it as far as this user may. */
	AUTO_FREE char *more_memory = must_asprintf(
		"allow more locked memory with `sudo sysctl kernel.perf_event_mlock_kb=%zu`",
		mlock_kb_for_ring(wanted));
	/* With no limit at fault the rate was a guess, and a report tells if stacks were cut. */
	const char *remedy = asked_size ? "raise -m" : size < wanted ? more_memory : NULL;

	if (takes_largest_copy(capture, size))
		capture->settled.stack_copy_size = LIMIT_STACK_COPY;
	else if (!asked->stack_copy_size)
		shrink_stack_copy(capture, size, remedy);
	if (capture->settled.stack_copy_size + SAMPLE_WITHOUT_STACK > size)
		return error_new(
			"a ring of %s cannot hold a stack copy of %s; %s", format_size(size).text,
			format_size(capture->settled.stack_copy_size).text, remedy ?: "raise -m");
	capture->info.ring_bytes = size;
	capture->info.ring_count = capture->contexts.count;
	capture->info.stack_copy_size = capture->settled.stack_copy_size;
	return NULL;
}

uint64_t rings_sample_interval(const struct capture *capture)
{
	return NS_PER_S / MAX(samples_of_all(capture), 1);
}

uint64_t rings_time_to_fill(const struct capture *capture)
{
	return capture->info.ring_bytes * NS_PER_S /
	       bytes_to_hold(capture, capture->settled.stack_copy_size, 1000);
}

struct error *rings_describe_counter(const struct capture *capture, const struct counter *counter,
				     struct perf_decoder *decoder)
{
	const struct kernel *kernel = &capture->kernel;
	bool is_tracker = counter->selector == TRACKER;
	struct perf_event_attr attr =
		is_tracker ? attr_for_dummy(kernel, capture->sampling)
			   : attr_for_event(kernel, &capture->selectors.items[counter->selector],
					    counter->encoding, capture->sampling);
	struct readout reading;

	TRY(kernel_read(counter->fd, &reading));
	return perf_decoder_add(decoder, &attr, reading.id, is_tracker ? 0 : counter->selector);
}

struct error *rings_expect_counters(struct capture *capture, size_t first)
{
	for (size_t i = first; i < capture->counters.count; i++)
		TRY(rings_describe_counter(capture, &capture->counters.items[i], capture->decoder));
	return NULL;
}

struct error *rings_prepare_reading(struct capture *capture)
{
	capture->decoder = perf_decoder_create(HOST_IS_BIG_ENDIAN);
	return rings_expect_counters(capture, 0);
}

/* One pass over one ring. */
struct decoding {
	struct capture *capture;
	struct perf_decoder *decoder;
	const struct drain_sink *sink;
	struct cpu_context *context;
	size_t bytes;
	bool saw_loss;
	uint64_t whole_until; /* the time of the last record before any loss */
};

static struct error *decode_record(void *context, const uint8_t *bytes, size_t size)
{
	struct decoding *decoding = context;
	struct record *record;

	decoding->bytes += size;
	TRY(perf_decode(decoding->decoder, bytes, size, &record));
	if (!record)
		return NULL;
	decoding->saw_loss |= record->type == RECORD_LOST;
	decoding->context->latest_time = record->time;
	if (!decoding->saw_loss)
		decoding->whole_until = record->time;
	if (decoding->capture->info.wall.watch)
		wall_note_record(decoding->capture, record);

	const struct perf_counter *counters;
	size_t count = perf_decoder_counters(decoding->decoder, &counters);

	/* With :S, a sample stands for what each event of its group gained since the one before. */
	for (size_t i = 0; i < count; i++) {
		record->event = counters[i].event;
		record->sample.period = counters[i].gain;
		if (counters[i].gain)
			TRY(decoding->sink->take(decoding->sink->context, record));
	}
	return count ? NULL : decoding->sink->take(decoding->sink->context, record);
}

static struct error *report_gap(const struct drain_sink *sink, uint64_t time, bool is_certain)
{
	return sink->take(
		sink->context,
		&(struct record){.type = RECORD_GAP, .time = time, .gap_is_certain = is_certain});
}

/* Whether the ring had no room for one more sample. */
static bool was_full(const struct capture *capture, const struct decoding *pass)
{
	return pass->bytes + capture->settled.stack_copy_size + SAMPLE_WITHOUT_STACK >
	       pass->context->ring.size;
}

/* The kernel tells of a loss only with the ring's next record, so a full ring is reason to ask. */
static struct error *check_for_gap(const struct capture *capture, const struct decoding *pass)
{
	struct cpu_context *context = pass->context;
	struct readout reading = {0};

	if (!counts_lost_reports(capture))
		return pass->saw_loss || was_full(capture, pass)
			       ? report_gap(pass->sink, pass->whole_until, false)
			       : NULL;
	if (!pass->saw_loss && pass->bytes < context->ring.size / 2)
		return NULL;
	array_for_each(counter, &capture->counters)
		if (counter->selector == TRACKER && counter->context == context)
			TRY(kernel_read(counter->fd, &reading));
	if (reading.lost == context->lost_reports)
		return NULL;
	context->lost_reports = reading.lost;
	/* Both ends, since what other rings tell in between can be overtaken too. */
	TRY(report_gap(pass->sink, pass->whole_until, true));
	return report_gap(pass->sink, clock_ns(CLOCK_MONOTONIC), true);
}

static struct error *drain_rings(struct capture *capture, const struct drain_sink *sink)
{
	array_for_each(context, &capture->contexts) {
		struct decoding pass = {capture, capture->decoder, sink, *context,
					.whole_until = (*context)->latest_time};

		if ((*context)->online_time)
			TRY(sink->take(sink->context,
				       &(struct record){.type = RECORD_GAP,
							.time = (*context)->online_time,
							.gap_is_new_cpu = true}));
		(*context)->online_time = 0;
		TRY(ring_drain(&(*context)->ring, &(struct ring_reader){decode_record, &pass}));
		if (pass.saw_loss || was_full(capture, &pass)) {
			capture->a_ring_was_full = true;
			if (capture->info.wall.watch)
				watch_note_loss(capture->info.wall.watch, pass.whole_until);
		}
		TRY(check_for_gap(capture, &pass));
	}
	return NULL;
}

struct error *capture_drain(struct capture *capture, const struct drain_sink *sink)
{
	pthread_mutex_lock(&capture->counters_lock);

	struct error *error = drain_rings(capture, sink);

	pthread_mutex_unlock(&capture->counters_lock);
	return error;
}
