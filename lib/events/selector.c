#include "events/selector.h"

#include <linux/perf_event.h>

static bool is_software(const struct selector *selector, uint64_t config)
{
	return selector->encoding_count && selector->encodings[0].type == PERF_TYPE_SOFTWARE &&
	       selector->encodings[0].config[0] == config;
}

enum event_scope selector_scope(const struct selector *selector)
{
	if (selector->user == selector->kernel)
		return SCOPE_ALL;
	return selector->user ? SCOPE_USER : SCOPE_KERNEL;
}

bool selector_is_clock(const struct selector *selector)
{
	return is_software(selector, PERF_COUNT_SW_CPU_CLOCK) ||
	       is_software(selector, PERF_COUNT_SW_TASK_CLOCK);
}

bool selector_is_page_fault(const struct selector *selector)
{
	return is_software(selector, PERF_COUNT_SW_PAGE_FAULTS) ||
	       is_software(selector, PERF_COUNT_SW_PAGE_FAULTS_MIN) ||
	       is_software(selector, PERF_COUNT_SW_PAGE_FAULTS_MAJ) ||
	       is_software(selector, PERF_COUNT_SW_ALIGNMENT_FAULTS);
}

bool selector_is_kernel_only(const struct selector *selector)
{
	return is_software(selector, PERF_COUNT_SW_CONTEXT_SWITCHES) ||
	       is_software(selector, PERF_COUNT_SW_CPU_MIGRATIONS) ||
	       selector->encodings[0].type == PERF_TYPE_TRACEPOINT;
}

bool selector_is_hardware(const struct selector *selector)
{
	uint32_t type = selector->encodings[0].type;

	return type != PERF_TYPE_SOFTWARE && type != PERF_TYPE_TRACEPOINT;
}

bool selector_is_on_core(const struct selector *selector)
{
	const struct pmu *pmu = selector->encodings[0].pmu;

	return selector_is_hardware(selector) && (!pmu || pmu->is_core);
}

const struct encoding *selector_nth_encoding(const struct selector *selector, uint32_t cpu,
					     size_t nth)
{
	if (selector->status != COUNT_OK || (nth && selector_is_on_core(selector)))
		return NULL;
	for (size_t i = 0; i < selector->encoding_count; i++)
		if ((cpu == NO_CPU || pmu_has_cpu(selector->encodings[i].pmu, cpu)) && !nth--)
			return &selector->encodings[i];
	return NULL;
}

const struct encoding *selector_encoding(const struct selector *selector, uint32_t cpu)
{
	return selector_nth_encoding(selector, cpu, 0);
}
