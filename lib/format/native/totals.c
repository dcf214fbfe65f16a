#include "totals.h"

#include "fields.h"

/* Version 1.0 has the first six of each table in this order, without tags. */
#define UNTAGGED_FIELDS 6

static const struct stored_field run_totals[] = {
	STORED_FIELD(1, struct stored_totals, start_time),
	STORED_FIELD(2, struct stored_totals, wall_time),
	STORED_FIELD(3, struct stored_totals, duration_ns),
	STORED_FIELD(4, struct stored_totals, user_ns),
	STORED_FIELD(5, struct stored_totals, system_ns),
	STORED_FIELD(6, struct stored_totals, exit_status),
	STORED_FIELD(7, struct stored_totals, duration_chosen),
	{0},
};

/* All are sums of 64 bits. */
static const struct stored_field event_counts[] = {
	STORED_FIELD(1, struct stored_counts, samples),
	STORED_FIELD(2, struct stored_counts, totals.count),
	STORED_FIELD(3, struct stored_counts, totals.enabled_ns),
	STORED_FIELD(4, struct stored_counts, totals.running_ns),
	STORED_FIELD(5, struct stored_counts, totals.lost),
	STORED_FIELD(6, struct stored_counts, totals.throttles),
	STORED_FIELD(7, struct stored_counts, totals.lost_in_kernel),
	STORED_FIELD(8, struct stored_counts, totals.lost_in_queue),
	{0},
};

void data_put_totals(struct buffer *out, const struct recording *recording,
		     const uint64_t *samples_written)
{
	const struct run *run = &recording->runs.items[0];
	AUTO_BUFFER struct buffer section = {0};
	struct stored_totals totals; /* but for its events, which are large */

	totals.start_time = run->start_time;
	totals.wall_time = run->wall_time;
	totals.exit_status = run->exit_status - NO_EXIT_STATUS;
	totals.duration_chosen = run->duration_chosen;
	totals.duration_ns = run->duration_ns;
	totals.user_ns = run->user_ns;
	totals.system_ns = run->system_ns;
	data_put_field_block(&section, run_totals, &totals);
	array_for_each(event, &recording->events)
		data_put_field_block(&section, event_counts,
				     &(struct stored_counts){*samples_written++, event->totals});
	data_put_tagged(out, SECTION_TOTALS, &section);
}

static void get_sums(struct cursor *in, bool is_tagged, const struct stored_field *fields,
		     void *owner)
{
	if (is_tagged)
		data_get_field_block(in, fields, owner, NULL);
	else
		data_get_untagged_fields(in, fields, UNTAGGED_FIELDS, owner);
}

void data_get_totals(struct cursor *in, bool is_tagged, size_t event_count,
		     struct stored_totals *totals)
{
	memset(totals, 0,
	       offsetof(struct stored_totals, events) + event_count * sizeof(*totals->events));
	get_sums(in, is_tagged, run_totals, totals);
	if (!is_tagged)
		totals->duration_chosen = !totals->exit_status;
	if (totals->exit_status > UINT8_MAX - NO_EXIT_STATUS)
		cursor_fail(in);
	for (size_t i = 0; i < event_count; i++)
		get_sums(in, is_tagged, event_counts, &totals->events[i]);
}

/* A figure can fall a little, where the final one comes from a better source. */
static uint64_t growth(uint64_t before, uint64_t after)
{
	return after - MIN(before, after);
}

static uint64_t *sum_in(const struct stored_counts *counts, const struct stored_field *field)
{
	return (uint64_t *)((char *)counts + field->offset);
}

void data_totals_add_span(struct stored_totals *sum, const struct stored_totals *before,
			  const struct stored_totals *after, size_t event_count)
{
	sum->duration_ns += growth(before->duration_ns, after->duration_ns);
	for (size_t i = 0; i < event_count; i++)
		for (const struct stored_field *field = event_counts; field->tag; field++)
			*sum_in(&sum->events[i], field) +=
				growth(*sum_in(&before->events[i], field),
				       *sum_in(&after->events[i], field));
}
