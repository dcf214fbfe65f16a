#include "accounting.h"

#include <math.h>

#include "base/clock.h"
#include "base/text.h"

/* The kernel splits CPU time into user and system by its tick, so small gaps mean nothing. */
#define LEAST_COVERAGE 0.7
#define LEAST_MISSING_NS (100.0 * NS_PER_MS)
#define LEAST_MISSING_SAMPLES 50.0

static double usual_period(const struct event *event, const struct event_tally *tally)
{
	if (tally->samples)
		return (double)tally->weight / (double)tally->samples;
	if (event->counts_ns && event->frequency)
		return (double)NS_PER_S / (double)event->frequency;
	return (double)event->period;
}

/* What the samples' periods should add up to; 0 if that is not known. */
static uint64_t expected_weight(const struct account *account, const struct event *event)
{
	const struct capture_outcome *outcome = &account->outcome;

	if (!event->counts_ns)
		return event->totals.count;
	/* A clock's count includes the time in modes that it does not sample. */
	if (!outcome->cpu_time_is_comparable)
		return 0;
	return (event->scope == SCOPE_KERNEL ? 0 : outcome->user_ns) +
	       (event->scope == SCOPE_USER ? 0 : outcome->system_ns);
}

static const char *explain_gap(const struct account *account, const struct event *event,
			       double missing_samples)
{
	if (event->counts_ns && event->totals.count < expected_weight(account, event) / 4 &&
	    account->info->workload_pid)
		return UNFOLLOWED_EXEC_REMEDY;
	/* Each task leaves up to a period unsampled, on each CPU that it ran on. */
	if (!isfinite(missing_samples) ||
	    4 * (double)resolver_exits(account->resolver) >= missing_samples)
		return "a task that ends within one sampling period goes unseen; sample whole CPUs "
		       "with -a, or more often (-F, -c)";
	if (event->totals.throttles)
		return "the kernel paused the sampling; use a lower rate (-F, -c)";
	return "interrupts came late or not at all, as in a busy virtual machine; use a lower rate "
	       "(-F, -c) or a quieter host";
}

static void check_coverage(const struct account *account, const struct event *event,
			   const struct event_tally *tally)
{
	double period = usual_period(event, tally);
	uint64_t expected = expected_weight(account, event);
	double seen = (double)tally->weight + (double)event->totals.lost * period;
	double missing = (double)expected - seen;

	if (account->was_cut_short || seen >= LEAST_COVERAGE * (double)expected ||
	    missing < LEAST_MISSING_SAMPLES * period ||
	    (event->counts_ns && missing < LEAST_MISSING_NS))
		return;
	warnings_add(&account->recording->warnings, WARNING_LOW_COVERAGE,
		     "samples of %s cover %.0f%% of the %s %s: %s", event->name,
		     100.0 * seen / (double)expected,
		     (event->counts_ns ? format_duration(expected) : format_count(expected)).text,
		     event->counts_ns ? "of CPU time used" : "events counted",
		     explain_gap(account, event, missing / period));
}

static void check_scope(const struct account *account)
{
	const struct capture_outcome *outcome = &account->outcome;
	uint64_t cpu_ns = outcome->user_ns + outcome->system_ns;
	AUTO_FREE char *unseen = NULL;

	if (!account->info->narrowed)
		return;
	if (outcome->has_cpu_time && cpu_ns)
		unseen = must_asprintf(
			": %.0f%% of the CPU time (%s) was in the kernel and went unseen",
			100.0 * (double)outcome->system_ns / (double)cpu_ns,
			format_duration(outcome->system_ns).text);
	warnings_add(&account->recording->warnings, WARNING_USER_ONLY,
		     "only user code was sampled%s; %s", unseen ? unseen : "",
		     account->info->narrowed_remedy);
}

void account_for_run(const struct account *account)
{
	struct warnings *warnings = &account->recording->warnings;
	uint64_t dropped = 0, samples = 0, with_data_address = 0;

	if (!account->outcome.start_time)
		warnings_add(warnings, WARNING_LOW_COVERAGE,
			     "the events were never enabled; check -D and --control");
	check_scope(account);
	for (uint32_t i = 0; i < account->recording->events.count; i++) {
		struct event_tally tally = resolver_tally(account->resolver, i);

		check_coverage(account, &account->recording->events.items[i], &tally);
		dropped += tally.stacks_dropped;
		samples += tally.samples;
		with_data_address += tally.with_data_address;
	}
	if (dropped)
		warnings_add(
			warnings, WARNING_TRUNCATED_STACKS,
			"the recorder fell behind, and %s of %s samples kept their pc but lost "
			"their stack; use a lower rate (-F, -c) or --call-graph fp",
			format_count(dropped).text, format_count(samples).text);
	if (account->wants_data_addresses && samples && !with_data_address &&
	    !warnings_have(warnings, WARNING_NO_DATA_ADDRESS))
		warnings_add(warnings, WARNING_NO_DATA_ADDRESS,
			     "no sample came with a data address; page faults have them: "
			     "-e page-faults -d");
}

void account_for_gaps(const struct gaps *gaps, struct warnings *warnings)
{
	if (gaps->are_possible)
		warnings_add(
			warnings, WARNING_LOST_SAMPLES,
			"a ring overflowed and %s until /proc has been read again; use a larger "
			"ring (-m)",
			gaps->are_certain
				? "lost reports of mappings, so samples are [unknown] from there"
				: "may have lost reports of mappings, so a program started just "
				  "then has no names, or its predecessor's,");
}

void account_for_unread_files(struct recording *recording, size_t first)
{
	for (size_t id = first; id < recording->locations.count; id++) {
		const struct location *location = recording_location(recording, id);
		struct module *module = recording_module(recording, location->module);

		if (!module->unread_because || location->kind == LOCATION_DATA)
			continue;
		warnings_add(
			&recording->warnings,
			module->was_replaced ? WARNING_BINARY_CHANGED : WARNING_MISSING_SYMBOLS,
			"the code of %s has no names and ends its stacks: %s; keep the file in "
			"place and readable while recording",
			module->name, TAKE(module->unread_because));
	}
}
