/* Takes in the runs of both sides, and notes whatever makes them unfit to compare. */
#include <math.h>
#include <string.h>

#include "diff_time.h"
#include "profile/quality.h"

static const char *const side_names[SIDE_COUNT] = {"OLD", "NEW"};

struct diff *diff_create(const char *old_path, const char *new_path, bool by_function)
{
	struct diff *diff = NEW(struct diff);

	diff->tables = NEW(struct diff_tables);
	diff->by_function = by_function;
	diff->tables->calls = INTERN_TABLE(sizeof(struct call), sizeof(struct call));
	diff->tables->lineages = lineages_create(&diff->tables->strings);
	diff->sides[SIDE_OLD].path = diff_keep(diff, old_path);
	diff->sides[SIDE_NEW].path = diff_keep(diff, new_path);
	return diff;
}

static uint32_t find_event(const struct diff_tables *tables, const struct event *event,
			   const char *scope)
{
	uint32_t index = 0;

	array_for_each(known, &tables->events) {
		if (known->last_run != tables->runs.count &&
		    events_are_alike(&known->described, event) &&
		    (!scope || !strcmp(known->scope, scope)))
			break;
		index++;
	}
	return index;
}

/* An event that a run has several times continues the earlier runs' in order. */
static uint32_t join_event(struct diff *diff, struct event event, const char *scope,
			   const char *unit)
{
	struct diff_tables *tables = diff->tables;
	const char *name = diff_keep(diff, event.name);
	uint32_t index = find_event(tables, &event, scope);

	if (index == diff->events.count)
		index = find_event(tables, &event, NULL);
	if (index == diff->events.count) {
		struct event described = {.name = name,
					  .type = event.type,
					  .config = event.config,
					  .pmu = diff_keep(diff, event.pmu)};

		array_push(&diff->events,
			   (struct diff_event){.name = name, .unit = diff_keep(diff, unit)});
		array_push(&tables->events, (struct event_series){.scope = diff_keep(diff, scope),
								  .described = described});
	}
	struct event_series *series = &tables->events.items[index];

	series->last_run = tables->runs.count;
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

static struct error *begin_run(struct diff *diff, struct diff_run run, bool of_counts,
			       const char *command)
{
	if (diff->tables->runs.count && diff->of_counts != of_counts)
		return error_new(
			"cannot compare a recording with counts from stat; give two of a kind");
	diff->of_counts = of_counts;
	diff->sides[run.side].command = diff_keep(diff, command);
	array_push(&diff->tables->runs, run);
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

static void add_event(struct diff *diff, const struct profile *profile, uint32_t own_index,
		      const uint32_t *lineages)
{
	const struct event *event = &profile->recording->events.items[own_index];
	uint32_t index =
		join_event(diff, *event, event_scope_name(event->scope), event_unit(event));
	struct event_series *series = &diff->tables->events.items[index];
	const struct profile_totals *totals = &profile->totals.items[own_index];
	double unseen = unseen_percent(profile, own_index);
	struct run_total total = {
		{index, diff->tables->runs.count - 1, (double)totals->kept_weight, 0, 0},
		(double)totals->weight * unseen / fmax(100 - unseen, 1e-3)};

	array_for_each(tally, &profile->tallies) {
		if (tally->event != own_index)
			continue;
		total.kept.weight_squares += tally->weight_squares;
		total.kept.wait_squares += tally_wait_squares(tally);
	}
	array_push(&diff->tables->totals, total);
	series->unseen_percent = fmax(series->unseen_percent, unseen);
	diff_measure(diff, profile, own_index, index, lineages);
}

static struct diff_run describe_run(enum side side, const struct profile *profile)
{
	const struct run *run = &profile->recording->runs.items[0];
	const struct filter *span = profile->options->span;
	uint64_t start = profile->tallies.count ? profile_run_start(profile, 0) : run->start_time;

	return (struct diff_run){
		.side = side,
		.elapsed_ns = (double)run->duration_ns,
		.cpu_ns = (double)(run->user_ns + run->system_ns),
		.kept_ns = (double)(span ? filter_kept_time(span, start, run->duration_ns)
					 : run->duration_ns),
		.duration_chosen = run->duration_chosen,
	};
}

struct error *diff_add_profile(struct diff *diff, enum side side, struct profile *profile)
{
	const struct run *run = &profile->recording->runs.items[0];

	TRY(begin_run(diff, describe_run(side, profile), false, run->command));
	AUTO_FREE uint32_t *lineages = lineages_add(diff->tables->lineages, profile);

	diff->sides[side].runs++;
	check_exit_status(diff, run->path, run->exit_status);
	if (run->damaged) {
		diff->is_damaged = true;
		diff_add_doubt(diff, "%s is damaged or unfinished; record it again", run->path);
	}
	for (uint32_t event = 0; event < profile->totals.count; event++)
		if (profile->totals.items[event].selected)
			add_event(diff, profile, event, lineages);
	quality_explain_modules(profile);
	add_warnings(diff, side, &profile->recording->warnings);
	return NULL;
}

static void add_count(struct diff *diff, enum side side, const struct stat_count *count)
{
	uint32_t index =
		join_event(diff, (struct event){.name = count->name}, count->scope, count->unit);
	struct event_series *series = &diff->tables->events.items[index];
	double runs = count->runs;

	if (!count->is_counted) {
		series->uncounted[side] = diff_keep(diff, count->status);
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

	TRY(begin_run(diff, (struct diff_run){.side = side, .elapsed_ns = file->elapsed_ns}, true,
		      file->command));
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

static void sum_totals(struct diff_tables *tables)
{
	array_for_each(total, &tables->totals) {
		const struct diff_run *run = &tables->runs.items[total->kept.run];
		struct series *series = &tables->events.items[total->kept.event].total[run->side];
		double weight = total->kept.weight * run->scale;

		series->runs++;
		series->sum += weight;
		series->sum_of_squares += weight * weight;
		series->sampling_variance += total->kept.weight_squares * run->scale * run->scale;
		series->wait_squares += total->kept.wait_squares * run->scale * run->scale;
		series->unseen += total->unseen * run->scale;
	}
}

void diff_finish(struct diff *diff)
{
	diff_settle_time(diff);
	sum_totals(diff->tables);
	for (size_t i = 0; i < diff->events.count; i++)
		finish_total(diff, &diff->events.items[i], &diff->tables->events.items[i]);
	diff_make_rows(diff);
	gather_warnings(diff);
}

void diff_destroy(struct diff *diff)
{
	struct diff_tables *tables = diff->tables;

	array_for_each(event, &diff->events) {
		array_free(&event->symbols);
		array_free(&event->functions);
	}
	array_free(&diff->events);
	array_free(&diff->doubts);
	warnings_free(&diff->warnings);
	for (enum side side = 0; side < SIDE_COUNT; side++)
		warnings_free(&tables->warnings[side]);
	array_free(&tables->runs);
	array_free(&tables->totals);
	array_free(&tables->measurements);
	intern_free(&tables->calls);
	array_free(&tables->sampled);
	array_free(&tables->events);
	lineages_destroy(tables->lineages);
	string_pool_free(&tables->strings);
	free(tables);
	free(diff);
}
