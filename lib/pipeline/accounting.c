#include "accounting.h"

#include <math.h>

#include "base/clock.h"
#include "base/text.h"

/* The kernel splits CPU time into user and system by its tick, so small gaps mean nothing. */
#define LEAST_COVERAGE 0.7
#define LEAST_MISSING_NS (100.0 * NS_PER_MS)
#define LEAST_MISSING_SAMPLES 50.0

#define NOTABLE_KERNEL_PER_MILLE 100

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

static const struct warning_kind *explain_gap(const struct account *account,
					      const struct event *event, double missing_samples)
{
	if (event->counts_ns && event->totals.count < expected_weight(account, event) / 4 &&
	    account->info->workload_pid)
		return KIND_OF_WARNING(samples_end_at_exec);
	/* Each task leaves up to a period unsampled, on each CPU that it ran on. */
	if (!isfinite(missing_samples) ||
	    4 * (double)stages_exits(account->stages) >= missing_samples)
		return KIND_OF_WARNING(short_tasks_unseen);
	if (event->totals.throttles)
		return KIND_OF_WARNING(pauses_unseen);
	return KIND_OF_WARNING(interrupts_late);
}

static void check_coverage(const struct account *account, const struct event *event,
			   const struct event_tally *tally)
{
	double period = usual_period(event, tally);
	uint64_t expected = expected_weight(account, event);
	double seen = (double)tally->weight + (double)event->totals.lost * period;
	double missing = (double)expected - seen;

	/* `wall-clock` shows the time that its samples miss as unknown. */
	if (account->was_cut_short || event->has_states ||
	    seen >= LEAST_COVERAGE * (double)expected || missing < LEAST_MISSING_SAMPLES * period ||
	    (event->counts_ns && missing < LEAST_MISSING_NS))
		return;
	warnings_raise(&account->recording->warnings, explain_gap(account, event, missing / period),
		       FIGURES(FIGURE(event, event->name),
			       FIGURE(share, per_mille(seen, (double)expected)),
			       FIGURE(expected, expected), FIGURE(in_ns, event->counts_ns)));
}

static void check_scope(const struct account *account)
{
	const struct capture_outcome *outcome = &account->outcome;
	uint64_t kernel_ns = outcome->has_cpu_time ? outcome->system_ns : 0;
	uint64_t share = per_mille((double)kernel_ns, (double)(outcome->user_ns + kernel_ns));

	if (!account->info->narrowed)
		return;
	warnings_raise(&account->recording->warnings,
		       share >= NOTABLE_KERNEL_PER_MILLE ? KIND_OF_WARNING(much_kernel_time_unseen)
							 : KIND_OF_WARNING(sampled_user_code),
		       FIGURES(FIGURE(timed, outcome->has_cpu_time && outcome->user_ns + kernel_ns),
			       FIGURE(kernel_ns, kernel_ns), FIGURE(share, share),
			       FIGURE(remedy, account->info->narrowed_remedy)));
}

void account_for_run(const struct account *account)
{
	struct warnings *warnings = &account->recording->warnings;
	uint64_t dropped = 0, samples = 0, with_data_address = 0;

	if (!account->outcome.start_time)
		WARN(warnings, never_enabled);
	check_scope(account);
	for (uint32_t i = 0; i < account->recording->events.count; i++) {
		struct event_tally tally = stages_tally(account->stages, i);

		check_coverage(account, &account->recording->events.items[i], &tally);
		dropped += tally.stacks_dropped;
		samples += tally.samples;
		with_data_address += tally.with_data_address;
	}
	if (dropped)
		WARN(warnings, stacks_dropped, FIGURE(dropped, dropped), FIGURE(samples, samples));
	if (account->wants_data_addresses && samples && !with_data_address &&
	    !warnings_have(warnings, WARNING_NO_DATA_ADDRESS))
		WARN(warnings, no_address_came);
}

void account_for_gaps(const struct gaps *gaps, struct warnings *warnings)
{
	if (gaps->are_possible)
		WARN(warnings, mappings_lost, FIGURE(certain, gaps->are_certain));
}
