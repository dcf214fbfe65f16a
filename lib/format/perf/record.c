#include "base/hash.h"
#include "base/limits.h"
#include "counter_values.h"
#include "layout.h"
#include "next_period.h"
#include "sideband.h"

#define NO_ID (-1)
#define TRAILER_FIELDS                                                                             \
	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |             \
	 PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

/* An event can have a layout of its own on each core type. */
#define MAX_LAYOUTS (4 * LIMIT_EVENTS)

/* In words: from the start of a sample's body, and back from the last word of another record. */
struct id_position {
	int in_sample, in_trailer;
};

struct perf_decoder {
	bool big_endian;
	ARRAY(struct perf_layout) layouts;
	struct map layout_by_id; /* index + 1 */
	struct counter_values counter_values;
	struct next_periods next_periods;
	struct id_position id_position;
	struct record record;
	struct perf_sample_storage storage;
};

struct perf_decoder *perf_decoder_create(bool big_endian)
{
	struct perf_decoder *decoder = NEW(struct perf_decoder);

	decoder->big_endian = big_endian;
	return decoder;
}

void perf_decoder_destroy(struct perf_decoder *decoder)
{
	array_free(&decoder->layouts);
	array_free(&decoder->storage.counters);
	map_free(&decoder->layout_by_id, NULL);
	counter_values_free(&decoder->counter_values);
	next_periods_free(&decoder->next_periods);
	free(decoder);
}

static struct id_position locate_id(const struct perf_layout *layout)
{
	uint64_t type = layout->sample_type;
	uint64_t before = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR;
	uint64_t after = PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
	struct id_position position = {NO_ID, NO_ID};

	if (type & PERF_SAMPLE_IDENTIFIER)
		position = (struct id_position){0, 0};
	else if (type & PERF_SAMPLE_ID)
		position = (struct id_position){__builtin_popcountll(type & before),
						__builtin_popcountll(type & after)};
	if (!layout->has_trailer)
		position.in_trailer = NO_ID;
	return position;
}

static struct error *append_layout(struct perf_decoder *decoder, const struct perf_layout *layout)
{
	struct id_position position = locate_id(layout);

	if (decoder->layouts.count == MAX_LAYOUTS)
		return error_new("more than %d event layouts", MAX_LAYOUTS);
	if (!decoder->layouts.count)
		decoder->id_position = position;
	else if (position.in_sample == NO_ID ||
		 position.in_sample != decoder->id_position.in_sample ||
		 position.in_trailer != decoder->id_position.in_trailer)
		return error_new("the events' records cannot be told apart: they hold no event id "
				 "in a common place");
	array_push(&decoder->layouts, *layout);
	return NULL;
}

struct error *perf_decoder_add(struct perf_decoder *decoder, const struct perf_event_attr *attr,
			       uint64_t id, uint32_t event)
{
	struct perf_layout layout = {
		.sample_type = attr->sample_type,
		.read_format = attr->read_format,
		.branch_sample_type = attr->branch_sample_type,
		.register_mask = attr->sample_regs_user,
		.fixed_period = attr->freq ? 1 : attr->sample_period,
		.event = event,
		.has_trailer = attr->sample_id_all,
		.tells_next_period =
			attr->sample_type & PERF_SAMPLE_STREAM_ID && perf_tells_next_period(attr),
		.is_inherited = attr->inherit && attr->sample_type & PERF_SAMPLE_READ,
	};
	size_t number = decoder->layouts.count;

	while (number && memcmp(&decoder->layouts.items[number - 1], &layout, sizeof(layout)) != 0)
		number--;
	if (!number) {
		TRY(append_layout(decoder, &layout));
		number = decoder->layouts.count;
	}
	map_set(&decoder->layout_by_id, id, number);
	return NULL;
}

static const struct perf_layout *find_layout(const struct perf_decoder *decoder, uint64_t id)
{
	uint64_t number = map_get(&decoder->layout_by_id, id);

	return number ? &decoder->layouts.items[number - 1] : NULL;
}

static uint64_t word_at(struct cursor body, uint64_t offset)
{
	cursor_take(&body, offset);
	return cursor_u64(&body);
}

static void keep_known_counters(struct perf_decoder *decoder,
				const struct perf_layout *layout_of_sample)
{
	size_t kept = 0;

	array_for_each(counter, &decoder->storage.counters) {
		const struct perf_layout *layout = find_layout(decoder, counter->id);

		if (!layout)
			continue;
		counter->gain = counter_values_gain(
			&decoder->counter_values, counter->id,
			layout_of_sample->is_inherited ? decoder->record.tid : 0, counter->value);
		counter->event = layout->event;
		decoder->storage.counters.items[kept++] = *counter;
	}
	decoder->storage.counters.count = kept;
}

size_t perf_decoder_counters(const struct perf_decoder *decoder,
			     const struct perf_counter **counters)
{
	*counters = decoder->storage.counters.items;
	return decoder->storage.counters.count;
}

const struct perf_details *perf_decoder_details(const struct perf_decoder *decoder)
{
	return &decoder->storage.details;
}

static struct error *decode_sample(struct perf_decoder *decoder, uint16_t misc, struct cursor *body)
{
	const struct perf_layout *layout = decoder->layouts.items;

	if (decoder->layouts.count > 1)
		layout = find_layout(
			decoder, word_at(*body, decoder->id_position.in_sample * sizeof(uint64_t)));
	if (!layout)
		return error_new("a sample belongs to no known event");
	decoder->record.event = layout->event;
	perf_sample_decode(layout, misc, body, &decoder->storage, &decoder->record);
	if (layout->tells_next_period)
		decoder->record.sample.period =
			next_periods_exchange(&decoder->next_periods, decoder->storage.counter_id,
					      decoder->record.sample.period);
	if (!body->failed)
		keep_known_counters(decoder, layout);
	return NULL;
}

/* What perf makes up for processes that were already running has id 0, and the first layout. */
static const struct perf_layout *find_trailer_layout(const struct perf_decoder *decoder,
						     struct cursor body)
{
	const struct perf_layout *layout = NULL;

	if (decoder->id_position.in_trailer != NO_ID) {
		uint64_t from_end = (decoder->id_position.in_trailer + 1) * sizeof(uint64_t);

		layout = find_layout(decoder, word_at(body, body.left - from_end));
	}
	return layout ? layout : decoder->layouts.items;
}

static void read_trailer(const struct perf_layout *layout, struct cursor body,
			 struct record *record)
{
	uint64_t type = layout->has_trailer ? layout->sample_type & TRAILER_FIELDS : 0;
	size_t size = __builtin_popcountll(type) * sizeof(uint64_t);

	record->event = layout->event;
	if (size > body.left)
		return;
	cursor_take(&body, body.left - size);
	if (type & PERF_SAMPLE_TID) {
		record->pid = cursor_u32(&body);
		record->tid = cursor_u32(&body);
	}
	if (type & PERF_SAMPLE_TIME)
		record->time = cursor_u64(&body);
	if (type & PERF_SAMPLE_ID)
		cursor_u64(&body);
	if (type & PERF_SAMPLE_STREAM_ID)
		cursor_u64(&body);
	if (type & PERF_SAMPLE_CPU)
		record->cpu = cursor_u32(&body);
}

static void read_event_id(const struct perf_decoder *decoder, struct cursor *body,
			  struct record *record)
{
	const struct perf_layout *layout = find_layout(decoder, cursor_u64(body));

	if (layout)
		record->event = layout->event;
}

/* False for a record that is of no use. */
static bool decode_other(struct perf_decoder *decoder, const struct perf_event_header *header,
			 struct cursor *body)
{
	struct record *record = &decoder->record;
	bool useful = true;

	/* First, so that the body's own pid, tid and event id win. */
	read_trailer(find_trailer_layout(decoder, *body), *body, record);
	switch (header->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		useful = perf_decode_mapping(header, body, record,
					     &decoder->storage.details.protection);
		break;
	case ABI_RECORD_KSYMBOL:
		useful = perf_decode_kernel_symbol(body, record);
		break;
	case PERF_RECORD_COMM:
		useful = perf_decode_comm(header->misc, body, record);
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		useful = perf_decode_task(header, body, record);
		if (record->type == RECORD_FORK)
			counter_values_note_start(&decoder->counter_values, record->tid);
		else
			counter_values_note_end(&decoder->counter_values, record->tid);
		break;
	case ABI_RECORD_SWITCH:
	case ABI_RECORD_SWITCH_CPU_WIDE:
		record->type = RECORD_SWITCH;
		record->switched.is_out = header->misc & ABI_MISC_SWITCH_OUT;
		record->switched.is_runnable = header->misc & ABI_MISC_SWITCH_OUT_PREEMPT;
		break;
	case PERF_RECORD_LOST:
		record->type = RECORD_LOST;
		read_event_id(decoder, body, record);
		record->lost = cursor_u64(body);
		break;
	case ABI_RECORD_LOST_SAMPLES:
		record->type = RECORD_LOST;
		record->lost = cursor_u64(body);
		record->is_lost_in_kernel = true;
		useful = !(header->misc & ABI_MISC_LOST_TO_FILTER);
		break;
	case PERF_RECORD_THROTTLE:
		record->type = RECORD_THROTTLE;
		cursor_u64(body); /* time */
		read_event_id(decoder, body, record);
		cursor_u64(body); /* stream id */
		break;
	default:
		useful = false;
	}
	return useful;
}

struct error *perf_decode(struct perf_decoder *decoder, const void *bytes, size_t size,
			  struct record **record)
{
	struct cursor body = cursor_over(bytes, size, decoder->big_endian);
	struct perf_event_header header;
	bool useful = true;

	*record = NULL;
	header.type = cursor_u32(&body);
	header.misc = cursor_u16(&body);
	header.size = cursor_u16(&body);
	if (body.failed || header.size != size)
		return error_new("a record of %zu bytes claims %u", size, header.size);
	if (!decoder->layouts.count)
		return error_new("a record comes before any event is described");
	memset(&decoder->record, 0, sizeof(decoder->record));
	decoder->record.pid = decoder->record.tid = UINT32_MAX;
	decoder->record.cpu = NO_CPU;
	decoder->storage.counters.count = 0;
	decoder->storage.details = (struct perf_details){0};
	if (header.type == PERF_RECORD_SAMPLE)
		TRY(decode_sample(decoder, header.misc, &body));
	else
		useful = decode_other(decoder, &header, &body);
	if (body.failed)
		return error_new("a record of type %u and %zu bytes is malformed", header.type,
				 size);
	if (useful)
		*record = &decoder->record;
	return NULL;
}
