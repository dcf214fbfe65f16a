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
	uint64_t most = 0;

	array_for_each(tally, &profile->tallies) {
		const struct stack_node *root = recording_stack(recording, outermost[tally->stack]);
		uint32_t module = recording_location(recording, root->location)->module;

		if (event != ALL_EVENTS && tally->event != event)
			continue;
		if (root->caller == STACK_COMPLETE)
			quality.complete += tally->samples;
		if (!stack_end_is_truncated(root->caller))
			continue;
		quality.truncated += tally->samples;
		add_to(&cuts, key_pair(module, root->caller), tally->samples);
		uint64_t sum = add_to(&cuts, key_pair(module, STACK_END_COUNT), tally->samples);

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
	return quality;
}

double quality_complete_percent(const struct stack_quality *quality)
{
	uint64_t all = quality->complete + quality->truncated;

	return all ? floor(1000 * (double)quality->complete / (double)all) / 10 : 0;
}

static char *explain_full_copy(const struct run *run)
{
	static const char *const modes[] = {
		[CALL_GRAPH_FP] = "fp", [CALL_GRAPH_AUTO] = "auto", [CALL_GRAPH_DWARF] = "dwarf"};
	const char *mode = run->call_graph < COUNT_OF(modes) ? modes[run->call_graph] : NULL;
	static const char beyond[] = "frame pointers (-fno-omit-frame-pointer) lead past the copy, "
				     "for as many frames as "
				     "kernel.perf_event_max_stack allows";

	if (run->stack_copy_size >= LIMIT_STACK_COPY)
		return must_asprintf("the stack is deeper than the largest copy; only %s", beyond);
	return must_asprintf(
		"the stack is deeper than its copy; record with --call-graph %s,%d; %s",
		mode ? mode : "auto", LIMIT_STACK_COPY, beyond);
}

static const char *explain_missing_rule(const struct run *run, const struct module *module)
{
	if (module->kind == MODULE_JIT || module->kind == MODULE_UNKNOWN)
		return "generated code has no unwind tables; have its runtime keep frame pointers";
	if (run->call_graph == CALL_GRAPH_FP)
		return "it keeps no frame pointers; record with --call-graph auto, or build it "
		       "with -fno-omit-frame-pointer";
	return "nothing sound leads to the caller there; build it with -g or "
	       "-fasynchronous-unwind-tables, or install its debug file";
}

static const char *explain_cut(enum stack_end reason, const struct run *run,
			       const struct module *module)
{
	switch (reason) {
	case STACK_DEPTH_LIMIT:
		if (!run->stack_copy_size)
			return "they reach the depth limit; raise kernel.perf_event_max_stack, and "
			       "any --max-stack that was given";
		return "they reach the depth limit; record with a higher --max-stack";
	case STACK_NO_RULE:
	case STACK_BAD_FRAME:
		return explain_missing_rule(run, module);
	case STACK_DROPPED:
		return "the recorder fell behind and kept only the pc; record with a lower -F";
	case STACK_NO_REGISTERS:
		return "the kernel gave no user registers or stack, as while a process starts or "
		       "exits; only a longer run makes them fewer";
	case STACK_NO_FILE:
		return "its file is not at hand; give it with --sysroot or --debug-dir";
	case STACK_PAGE_ABSENT:
		return "a page of the stack was not in memory, as in a fault on a new one; frame "
		       "pointers (-fno-omit-frame-pointer) can lead past it";
	case STACK_OTHER_STACK:
		return "a signal handler ran on another stack than the code that it interrupted; "
		       "frame pointers (-fno-omit-frame-pointer) can lead back to it";
	case STACK_CALLER_SKIPPED:
		return "the kernel's frame-pointer chain misses a caller there; record with "
		       "armprof, or with perf's --call-graph dwarf";
	case STACK_LOST:
		return "their callers were in a damaged part of the recording; record again";
	default:
		return "a newer armprof gave a reason that this one does not know; upgrade";
	}
}

static void warn_of_truncation(const struct profile *profile)
{
	struct recording *recording = profile->recording;
	struct stack_quality quality = quality_of_stacks(profile, ALL_EVENTS);
	double complete = quality_complete_percent(&quality);

	if (quality.truncated < NOTABLE_TRUNCATED_SAMPLES ||
	    complete > 100 - NOTABLE_TRUNCATED_PERCENT)
		return;
	/* The recorder has said so already. */
	if (quality.reason == STACK_DROPPED &&
	    warnings_have(&recording->warnings, WARNING_TRUNCATED_STACKS))
		return;
	const struct run *run = &recording->runs.items[0];
	const struct module *module = recording_module(recording, quality.module);
	AUTO_FREE char *cause = quality.reason == STACK_COPY_ENDED
					? explain_full_copy(run)
					: must_strdup(explain_cut(quality.reason, run, module));

	warnings_add(&recording->warnings, WARNING_TRUNCATED_STACKS,
		     "%.1f%% of stacks are complete; most others end in %s: %s", complete,
		     module->name, cause);
}

static const char *how_to_sample_more(const struct event *event)
{
	return event->period ? "record for longer or with a smaller -c"
			     : "record for longer or with a higher -F";
}

static char *explain_no_samples(const struct recording *recording, const struct event *event)
{
	uint64_t elapsed = 0, busy = 0;

	array_for_each(run, &recording->runs) {
		elapsed += run->duration_ns;
		busy += run->user_ns + run->system_ns;
	}
	if (recording_is_damaged(recording))
		return must_strdup("the readable part of the recording holds none; record again");
	if (event->totals.lost)
		return must_strdup("all were lost; record with a larger ring (-m)");
	if (elapsed >= 50 * NS_PER_MS && busy < elapsed / 10 && (busy || event->counts_ns))
		return must_asprintf("the target slept or waited for most of %s, and only running "
				     "code is sampled; record it while it is busy",
				     format_duration(elapsed).text);
	if (elapsed && elapsed < 50 * NS_PER_MS)
		return must_asprintf("the run ended after %s, before the first one; %s",
				     format_duration(elapsed).text, how_to_sample_more(event));
	return must_asprintf("the event did not occur often enough for one; %s",
			     how_to_sample_more(event));
}

char *quality_explain_empty(const struct profile *profile, uint32_t event)
{
	const struct event *described = &profile->recording->events.items[event];
	uint64_t recorded = profile->totals.items[event].recorded_samples;

	if (recorded)
		return must_asprintf("none of the %s samples of %s passes the filters; `armprof "
				     "report -s comm,pid,module,symbol` shows what there is",
				     format_count(recorded).text, described->name);
	AUTO_FREE char *cause = explain_no_samples(profile->recording, described);

	return must_asprintf("no samples of %s: %s", described->name, cause);
}

static void warn_of_few_samples(const struct profile *profile, uint32_t index)
{
	const struct event *event = &profile->recording->events.items[index];
	const struct profile_totals *totals = &profile->totals.items[index];
	struct warnings *warnings = &profile->recording->warnings;
	bool saw_every_occurrence = event->period == 1;

	if (!totals->kept_samples) {
		AUTO_FREE char *explanation = quality_explain_empty(profile, index);

		warnings_add(warnings, WARNING_FEW_SAMPLES, "%s", explanation);
	} else if (totals->samples < ENOUGH_SAMPLES && !saw_every_occurrence) {
		warnings_add(warnings, WARNING_FEW_SAMPLES,
			     "only %s sample%s of %s, so percentages are rough; %s",
			     format_count(totals->samples).text, totals->samples == 1 ? "" : "s",
			     event->name, how_to_sample_more(event));
	}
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
