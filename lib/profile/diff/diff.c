/* Takes in the runs of both sides, and notes whatever makes them unfit to compare. */
#include <math.h>
#include <string.h>

#include "diff_tables.h"
#include "profile/quality.h"

static const char *const side_names[SIDE_COUNT] = {"OLD", "NEW"};

static const char *keep(struct diff *diff, const char *text)
{
	return string_pool_add(&diff->tables->strings, text);
}

struct diff *diff_create(const char *old_path, const char *new_path)
{
	struct diff *diff = NEW(struct diff);

	diff->tables = NEW(struct diff_tables);
	diff->tables->lineages = lineages_create(&diff->tables->strings);
	diff->sides[SIDE_OLD].path = keep(diff, old_path);
	diff->sides[SIDE_NEW].path = keep(diff, new_path);
	return diff;
}

void diff_add_doubt(struct diff *diff, const char *format, ...)
{
	AUTO_FREE char *text = FORMAT_ARGUMENTS(format);
	const char *doubt = keep(diff, text);

	array_for_each(known, &diff->doubts)
		if (*known == doubt)
			return;
	array_push(&diff->doubts, doubt);
}

/* A name that a run has several times continues the earlier runs' events in order. */
static uint32_t join_event(struct diff *diff, const char *name, const char *scope, const char *unit)
{
	struct diff_tables *tables = diff->tables;
	uint32_t index = 0;

	while (index < diff->events.count && (tables->events.items[index].last_run == tables->run ||
					      !names_match(diff->events.items[index].name, name)))
		index++;
	if (index == diff->events.count) {
		array_push(&diff->events,
			   (struct diff_event){.name = keep(diff, name), .unit = keep(diff, unit)});
		array_push(&tables->events, (struct event_series){.scope = keep(diff, scope)});
	}
	struct event_series *series = &tables->events.items[index];

	series->last_run = tables->run;
	if (strcmp(series->scope, scope) != 0)
		diff_add_doubt(
			diff,
			"the scope of %s differs, '%s' and '%s'; measure both sides with the "
			"same privileges, or as %s:u",
			name, series->scope, scope, name);
	return index;
}

/* A folder's runs would each say the same in other figures, so the first to raise a code speaks. */
static void add_warnings(struct diff *diff, enum side side, const struct warnings *warnings)
{
	struct warnings *known = &diff->tables->warnings[side];
	size_t earlier = known->count;

	array_for_each(warning, warnings)
		if (!warnings_have(&(struct warnings){known->items, earlier, earlier},
				   warning->code))
			warnings_add_copy(known, warning, NULL);
}

static struct error *begin_run(struct diff *diff, enum side side, bool of_counts,
			       const char *command)
{
	if (diff->tables->run++ && diff->of_counts != of_counts)
		return error_new(
			"cannot compare a recording with counts from stat; give two of a kind");
	diff->of_counts = of_counts;
	diff->sides[side].command = keep(diff, command);
	return NULL;
}

static void check_exit_status(struct diff *diff, const char *path, int status)
{
	if (status && status != NO_EXIT_STATUS)
		diff_add_doubt(
			diff,
			"the workload of %s failed with status %d; measure a run that succeeds",
			path, status);
}

static double unseen_percent(const struct profile *profile, uint32_t index)
{
	const struct event_totals *totals = &profile->recording->events.items[index].totals;
	double recorded = (double)profile->totals.items[index].recorded_samples;
	double seen = totals->lost ? recorded / (recorded + (double)totals->lost) : 1;

	if (totals->running_ns < totals->enabled_ns &&
	    warnings_have(&profile->recording->warnings, WARNING_MULTIPLEXED))
		seen *= (double)totals->running_ns / (double)totals->enabled_ns;
	return 100 * (1 - seen);
}

static struct measurement *measurement_of(struct diff *diff, struct map *indexes,
					  const struct profile *profile, uint32_t location)
{
	struct diff_tables *tables = diff->tables;
	const struct symbol_info *symbol = profile_symbol(profile, location);
	uint64_t known = map_get(indexes, (uintptr_t)symbol);

	if (known)
		return &tables->measurements.items[known - 1];
	array_push(
		&tables->measurements,
		(struct measurement){
			.name = keep(diff, symbol->name),
			.module = keep(diff,
				       recording_module(profile->recording, symbol->module)->name),
			.address = symbol->address,
			.run = tables->run,
			.is_named = symbol->mangled,
			.has_address = symbol->has_address,
		});
	map_set(indexes, (uintptr_t)symbol, tables->measurements.count);
	return array_last(&tables->measurements);
}

static void add_event(struct diff *diff, enum side side, const struct profile *profile,
		      uint32_t own_index, const uint32_t *lineages)
{
	const struct event *event = &profile->recording->events.items[own_index];
	uint32_t index =
		join_event(diff, event->name, event_scope_name(event->scope), event_unit(event));
	struct event_series *series = &diff->tables->events.items[index];
	double weight = (double)profile->totals.items[own_index].kept_weight;
	struct map indexes = {0};

	series->total[side].runs++;
	series->total[side].sum += weight;
	series->total[side].sum_of_squares += weight * weight;
	series->unseen_percent = fmax(series->unseen_percent, unseen_percent(profile, own_index));
	array_for_each(tally, &profile->tallies) {
		if (tally->event != own_index)
			continue;
		uint32_t pc = profile_pc(profile, tally);
		struct measurement *measurement = measurement_of(diff, &indexes, profile, pc);

		measurement->event = index;
		measurement->side = side;
		measurement->lineage = lineages[recording_location(profile->recording, pc)->module];
		measurement->weight += (double)tally->weight;
		measurement->weight_squares += tally->weight_squares;
		series->total[side].sampling_variance += tally->weight_squares;
	}
	map_free(&indexes, NULL);
}

struct error *diff_add_profile(struct diff *diff, enum side side, struct profile *profile)
{
	const struct run *run = &profile->recording->runs.items[0];

	TRY(begin_run(diff, side, false, run->command));
	AUTO_FREE uint32_t *lineages = lineages_add(diff->tables->lineages, profile);

	diff->sides[side].runs++;
	check_exit_status(diff, run->path, run->exit_status);
	if (run->damaged) {
		diff->is_damaged = true;
		diff_add_doubt(diff, "%s is damaged or unfinished; record it again", run->path);
	}
	for (uint32_t event = 0; event < profile->totals.count; event++)
		if (profile->totals.items[event].selected)
			add_event(diff, side, profile, event, lineages);
	quality_explain_modules(profile);
	add_warnings(diff, side, &profile->recording->warnings);
	return NULL;
}

static void add_count(struct diff *diff, enum side side, const struct stat_count *count)
{
	uint32_t index = join_event(diff, count->name, count->scope, count->unit);
	struct event_series *series = &diff->tables->events.items[index];
	double runs = count->runs;

	if (!count->is_counted) {
		series->uncounted[side] = keep(diff, count->status);
		return;
	}
	diff->sides[side].runs = MAX(diff->sides[side].runs, count->runs);
	series->total[side] = (struct series){
		.sum = count->mean * runs,
		.sum_of_squares = count->stddev * count->stddev * (runs - 1) +
				  count->mean * count->mean * runs,
		.runs = count->runs,
	};
}

struct error *diff_add_counts(struct diff *diff, enum side side, const struct stat_file *file,
			      const struct filter *filter)
{
	AUTO_ARRAY struct string_list names = {0};
	AUTO_FREE bool *selected = must_calloc(file->counts.count + 1, sizeof(*selected));

	TRY(begin_run(diff, side, true, file->command));
	if (filter_needs_samples(filter))
		return error_new(
			"counts have no samples to filter; of the filters, only --event applies");
	array_for_each(count, &file->counts)
		array_push(&names, count->name);
	TRY(filter_select_events(filter, &names, selected));
	for (size_t i = 0; i < file->counts.count; i++)
		if (selected[i])
			add_count(diff, side, &file->counts.items[i]);
	check_exit_status(diff, diff->sides[side].path, file->exit_status);
	add_warnings(diff, side, &file->warnings);
	return NULL;
}

static void finish_total(struct diff *diff, struct diff_event *event, struct event_series *series)
{
	for (enum side side = 0; side < SIDE_COUNT; side++) {
		struct series *total = &series->total[side];

		event->has_side[side] =
			total->runs && (diff->of_counts || total->runs == diff->sides[side].runs);
		if (series->uncounted[side] && !series->uncounted[!side])
			diff_add_doubt(diff,
				       "%s has no count in %s (%s); choose the events to compare "
				       "with --event",
				       event->name, diff->sides[side].path,
				       series->uncounted[side]);
		if (!event->has_side[side] && !series->uncounted[side])
			diff_add_doubt(
				diff,
				"%s was not measured in %s%s; measure the same events, or choose "
				"with --event",
				event->name, total->runs ? "every run of " : "",
				diff->sides[side].path);
		if (!event->has_side[side])
			*total = (struct series){.runs = 1};
		total->period = total->sum > 0 ? total->sampling_variance / total->sum : 0;
	}
	event->total.change = change_between(series->total);
	event->total.significant = event->total.change.p_value < FALSE_ALARM_CHANCE;
}

static void gather_warnings(struct diff *diff)
{
	const struct warnings *by_side = diff->tables->warnings;
	bool old_is_single = diff->sides[SIDE_OLD].runs < 2,
	     new_is_single = diff->sides[SIDE_NEW].runs < 2;

	for (enum side side = 0; side < SIDE_COUNT; side++) {
		array_for_each(warning, &by_side[side])
			warnings_add_copy(&diff->warnings, warning,
					  warnings_contain(&by_side[!side], warning)
						  ? NULL
						  : side_names[side]);
	}
	if (old_is_single && new_is_single)
		WARN(&diff->warnings, single_runs, FIGURE(of_counts, diff->of_counts));
	else if (old_is_single || new_is_single)
		WARN(&diff->warnings, single_run, FIGURE(side, side_names[new_is_single]),
		     FIGURE(of_counts, diff->of_counts));
}

void diff_finish(struct diff *diff)
{
	for (size_t i = 0; i < diff->events.count; i++)
		finish_total(diff, &diff->events.items[i], &diff->tables->events.items[i]);
	diff_make_rows(diff);
	gather_warnings(diff);
}

void diff_destroy(struct diff *diff)
{
	struct diff_tables *tables = diff->tables;

	array_for_each(event, &diff->events)
		array_free(&event->rows);
	array_free(&diff->events);
	array_free(&diff->doubts);
	warnings_free(&diff->warnings);
	for (enum side side = 0; side < SIDE_COUNT; side++)
		warnings_free(&tables->warnings[side]);
	array_free(&tables->measurements);
	array_free(&tables->events);
	lineages_destroy(tables->lineages);
	string_pool_free(&tables->strings);
	free(tables);
	free(diff);
}
