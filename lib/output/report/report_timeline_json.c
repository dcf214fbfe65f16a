#include "report_timeline.h"

#include <math.h>

#define SPAN_DECIMALS 1

static void write_track(struct json *json, const struct time_grid *grid, const struct track *track)
{
	bool has_states = grid->profile->recording->events.items[grid->event].has_states;

	json_begin_object(json, NULL);
	json_string(json, "comm", track->name);
	if (track->threads == 1) {
		json_signed(json, "pid", (int32_t)track->pid);
		json_signed(json, "tid", (int32_t)track->tid);
	} else {
		json_null(json, "pid");
		json_null(json, "tid");
	}
	json_unsigned(json, "threads", track->threads);
	for (unsigned state = STATE_RUNNING; state < STATE_COUNT; state++) {
		if (state != STATE_RUNNING && !has_states)
			continue;
		json_begin_array(json, thread_state_name(state));
		for (size_t step = 0; step < grid->steps; step++)
			json_unsigned(json, NULL, track->weights[step][state]);
		json_end_array(json);
	}
	json_end_object(json);
}

static void write_span(struct json *json, const struct time_grid *grid,
		       const struct time_span *span)
{
	const struct source_function *function = span->function;
	const struct recording *recording = grid->profile->recording;

	json_begin_object(json, NULL);
	json_string(json, "kind", span_kind_name(span->kind));
	json_unsigned(json, "start_ns", span->from);
	json_unsigned(json, "end_ns", span->to);
	json_string(json, "time", span_option(span).text);
	if (span->track == ALL_TRACKS)
		json_null(json, "track");
	else
		json_unsigned(json, "track", span->track);
	json_string(json, "function", function ? function->name : NULL);
	json_string(json, "module",
		    function ? recording_module(recording, function->module)->name : NULL);
	json_number(json, "percent", function ? span->percent : NAN, SPAN_DECIMALS);
	json_number(json, "percent_elsewhere", function ? span->percent_elsewhere : NAN,
		    SPAN_DECIMALS);
	json_string(json, "state", thread_state_name(span->state));
	json_string(json, "wait", span->wait);
	json_end_object(json);
}

void write_timeline(struct json *json, const struct timeline *timeline)
{
	const struct time_grid *grid = timeline->grid;

	json->indented_depth++;
	json_begin_object(json, "timeline");
	json_unsigned(json, "start_ns", grid->from);
	json_unsigned(json, "end_ns", grid->to);
	json_unsigned(json, "step_ns", grid->step);
	json_begin_array(json, "tracks");
	array_for_each(track, &grid->tracks)
		write_track(json, grid, track);
	json_end_array(json);
	json_begin_array(json, "spans");
	array_for_each(span, &timeline->spans)
		write_span(json, grid, span);
	json_end_array(json);
	json_unsigned(json, "spans_left_out", timeline->spans_left_out);
	json_end_object(json);
	json->indented_depth--;
}
