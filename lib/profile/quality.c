#include "profile/quality.h"

#include <math.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"

/* Below this, a share is uncertain by ten points or more. */
#define ENOUGH_SAMPLES 100

/* A few stacks end early in any run, as when a process starts or exits. */
#define NOTABLE_TRUNCATED_PERCENT 2
#define NOTABLE_TRUNCATED_SAMPLES 5

#define NOTABLE_MODULE_PERCENT 5

/* For each stack id, the id of its outermost node. The caller frees it. */
static uint32_t *find_outermost_nodes(const struct recording *recording)
{
	uint32_t *outermost = must_calloc(recording->stacks.count + 1, sizeof(*outermost));

	for (uint32_t id = STACK_END_COUNT; id < recording->stacks.count; id++) {
		uint32_t caller = recording_stack(recording, id)->caller;

		outermost[id] = stack_is_empty(caller) ? id : outermost[caller];
	}
	return outermost;
}

static uint64_t add_to(struct map *sums, uint64_t key, uint64_t amount)
{
	uint64_t sum = map_get(sums, key) + amount;

	map_set(sums, key, sum);
	return sum;
}

struct stack_quality quality_of_stacks(const struct profile *profile, uint32_t event)
{
	const struct recording *recording = profile->recording;
	AUTO_FREE uint32_t *outermost = find_outermost_nodes(recording);
	struct stack_quality quality = {0};
	struct map cuts = {0}; /* by module and reason; STACK_END_COUNT is any reason */
	uint64_t most = 0, time = 0, unseen = 0;

	array_for_each(tally, &profile->tallies) {
		const struct stack_node *root = recording_stack(recording, outermost[tally->stack]);
		uint32_t module = recording_location(recording, root->location)->module;

		if (event != ALL_EVENTS && tally->event != event)
			continue;

		/* A wait counts for as much as the samples that would have come in its time. */
		uint64_t samples =
			tally->state > STATE_RUNNING ? tally->weight / NS_PER_MS : tally->samples;

		time += tally->state ? tally->weight : 0;
		unseen += root->caller == STACK_UNSEEN ? tally->weight : 0;
		if (root->caller == STACK_COMPLETE)
			quality.complete += samples;
		if (root->caller == STACK_NO_USER_PART)
			quality.without_user_part += samples;
		if (!stack_end_is_truncated(root->caller))
			continue;
		quality.truncated += samples;
		add_to(&cuts, key_pair(module, root->caller), samples);
		uint64_t sum = add_to(&cuts, key_pair(module, STACK_END_COUNT), samples);

		if (sum > most) {
			most = sum;
			quality.module = module;
		}
	}
	for (uint32_t end = 0; end < STACK_END_COUNT; end++)
		if (map_get(&cuts, key_pair(quality.module, end)) >
		    map_get(&cuts, key_pair(quality.module, quality.reason)))
			quality.reason = end;
	map_free(&cuts, NULL);
	quality.unseen_percent = time ? 100 * (double)unseen / (double)time : 0;
	return quality;
}

double quality_complete_percent(const struct stack_quality *quality)
{
	uint64_t all = quality->complete + quality->truncated;

	return all ? floor(1000 * (double)quality->complete / (double)all) / 10 : 0;
}

double quality_whole_percent(const struct stack_quality *quality)
{
	return floor(quality_complete_percent(quality) * (100 - quality->unseen_percent) / 10 +
		     1e-6) /
	       10;
}

static const struct warning_kind *explain_missing_rule(const struct run *run,
						       const struct module *module)
{
	if (module->kind == MODULE_JIT || module->kind == MODULE_UNKNOWN)
		return KIND_OF_WARNING(cut_in_generated_code);
	if (run->call_graph == CALL_GRAPH_FP)
		return KIND_OF_WARNING(cut_without_frame_pointers);
	return KIND_OF_WARNING(cut_without_rule);
}

static const struct warning_kind *explain_cut(enum stack_end reason, const struct run *run,
					      const struct module *module)
{
	if (run->reads_past_copy && stack_end_needs_read(reason))
		return KIND_OF_WARNING(cut_unread);
	switch (reason) {
	case STACK_COPY_ENDED:
		return run->stack_copy_size >= LIMIT_STACK_COPY
			       ? KIND_OF_WARNING(cut_by_largest_copy)
			       : KIND_OF_WARNING(cut_by_copy);
	case STACK_DEPTH_LIMIT:
		return run->stack_copy_size ? KIND_OF_WARNING(cut_by_depth)
					    : KIND_OF_WARNING(cut_by_kernel_depth);
	case STACK_NO_RULE:
	case STACK_BAD_FRAME:
		return explain_missing_rule(run, module);
	case STACK_DROPPED:
		return KIND_OF_WARNING(cut_when_behind);
	case STACK_NO_REGISTERS:
		return KIND_OF_WARNING(cut_without_registers);
	case STACK_NO_FILE:
		return KIND_OF_WARNING(cut_without_file);
	case STACK_PAGE_ABSENT:
		return KIND_OF_WARNING(cut_at_absent_page);
	case STACK_OTHER_STACK:
		return KIND_OF_WARNING(cut_at_other_stack);
	case STACK_CALLER_SKIPPED:
		return KIND_OF_WARNING(cut_at_skipped_caller);
	case STACK_GO_SWITCH:
		return KIND_OF_WARNING(cut_by_go_runtime);
	case STACK_OVERWRITTEN:
		return KIND_OF_WARNING(cut_by_exception);
	case STACK_KERNEL_CUT:
		return KIND_OF_WARNING(cut_in_kernel);
	case STACK_SHORT_COPY:
		return KIND_OF_WARNING(cut_in_short_wait);
	case STACK_REGISTER_WITHHELD:
		return KIND_OF_WARNING(cut_without_register);
	case STACK_LOST:
		return KIND_OF_WARNING(cut_by_damage);
	default:
		return KIND_OF_WARNING(cut_for_unknown_reason);
	}
}

static void warn_of_truncation(const struct profile *profile)
{
	struct recording *recording = profile->recording;
	struct stack_quality quality = quality_of_stacks(profile, ALL_EVENTS);

	if (quality.truncated < NOTABLE_TRUNCATED_SAMPLES ||
	    quality_complete_percent(&quality) > 100 - NOTABLE_TRUNCATED_PERCENT)
		return;
	/* The recorder has said so already. */
	if (quality.reason == STACK_DROPPED &&
	    warnings_have(&recording->warnings, WARNING_TRUNCATED_STACKS))
		return;
	const struct run *run = &recording->runs.items[0];
	const struct module *module = recording_module(recording, quality.module);
	const char *mode = run->call_graph == CALL_GRAPH_FP	 ? "fp"
			   : run->call_graph == CALL_GRAPH_DWARF ? "dwarf"
								 : "auto";

	warnings_raise(&recording->warnings, explain_cut(quality.reason, run, module),
		       FIGURES(FIGURE(complete, per_mille(quality_whole_percent(&quality), 100)),
			       FIGURE(module, module->name), FIGURE(mode, mode),
			       FIGURE(largest, LIMIT_STACK_COPY)));
}

static void warn_of_no_samples(const struct profile *profile, uint32_t index,
			       struct warnings *warnings)
{
	const struct recording *recording = profile->recording;
	const struct event *event = &recording->events.items[index];
	uint64_t recorded = profile->totals.items[index].recorded_samples;
	const struct warning_kind *kind = KIND_OF_WARNING(none_occurred);
	uint64_t elapsed = 0, busy = 0;

	array_for_each(run, &recording->runs) {
		elapsed += run->duration_ns;
		busy += run->user_ns + run->system_ns;
	}
	if (recorded)
		kind = KIND_OF_WARNING(none_kept);
	else if (recording_is_damaged(recording))
		kind = KIND_OF_WARNING(none_readable);
	else if (event->totals.lost)
		kind = KIND_OF_WARNING(none_but_lost);
	else if (elapsed >= 50 * NS_PER_MS && busy < elapsed / 10 && (busy || event->counts_ns))
		kind = KIND_OF_WARNING(none_while_asleep);
	else if (elapsed && elapsed < 50 * NS_PER_MS)
		kind = KIND_OF_WARNING(none_in_time);
	warnings_raise(warnings, kind,
		       FIGURES(FIGURE(event, event->name), FIGURE(samples, recorded),
			       FIGURE(elapsed, elapsed), FIGURE(by_period, event->period != 0)));
}

char *quality_explain_empty(const struct profile *profile, uint32_t event)
{
	struct warnings warnings = {0};

	warn_of_no_samples(profile, event, &warnings);

	char *text = warning_text(warnings.items);

	warnings_free(&warnings);
	return text;
}

static void warn_of_few_samples(const struct profile *profile, uint32_t index)
{
	const struct event *event = &profile->recording->events.items[index];
	const struct profile_totals *totals = &profile->totals.items[index];
	struct warnings *warnings = &profile->recording->warnings;
	bool saw_every_occurrence = event->period == 1 || event->has_states;

	if (!totals->kept_samples)
		warn_of_no_samples(profile, index, warnings);
	else if (totals->samples < ENOUGH_SAMPLES && !saw_every_occurrence)
		WARN(warnings, few_samples, FIGURE(event, event->name),
		     FIGURE(samples, totals->samples), FIGURE(by_period, event->period != 0));
}

void quality_add_warnings(const struct profile *profile)
{
	for (uint32_t event = 0; event < profile->totals.count; event++)
		if (profile->totals.items[event].selected)
			warn_of_few_samples(profile, event);
	warn_of_truncation(profile);
}

void quality_explain_modules(const struct profile *profile)
{
	const struct recording *recording = profile->recording;
	AUTO_FREE bool *notable = must_calloc(recording->modules.count, sizeof(*notable));
	struct map samples = {0};

	array_for_each(tally, &profile->tallies) {
		uint32_t module = recording_location(recording, profile_pc(profile, tally))->module;
		uint64_t sum = add_to(&samples, key_pair(tally->event, module), tally->samples);

		if (sum * 100 >=
		    profile->totals.items[tally->event].kept_samples * NOTABLE_MODULE_PERCENT)
			notable[module] = true;
	}
	map_free(&samples, NULL);
	for (uint32_t module = 0; module < recording->modules.count; module++)
		if (notable[module])
			symbolizer_explain_module(profile->symbolizer, module);
}
