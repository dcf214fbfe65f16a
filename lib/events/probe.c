/* Settles how each event is opened. */
#include "events/trial.h"
#include "probe_refusal.h"

#define GENERIC_CONFIG_MASK UINT64_C(0xffffffff)

static bool is_shortage(int code)
{
	return code == EMFILE || code == ENFILE || code == ENOMEM;
}

/* Leaves the first form that can be counted, of those that mean the same. */
static void settle_form(const struct probe *probe, const struct selector *selector,
			struct encoding *encoding)
{
	bool is_generic =
		encoding->type == PERF_TYPE_HARDWARE || encoding->type == PERF_TYPE_HW_CACHE;
	/* Before Linux 6.6, ARM picks the PMU by the CPU and refuses to be told. */
	unsigned forms = is_generic && encoding->config[0] > GENERIC_CONFIG_MASK ? 4 : 2;

	for (unsigned i = 0; i < forms; i++) {
		struct encoding form = *encoding;

		form.excludes_guest = i & 1;
		form.config[0] &= i & 2 ? GENERIC_CONFIG_MASK : UINT64_MAX;
		if (!probe_try(probe, selector, &form, NULL)) {
			*encoding = form;
			return;
		}
	}
	encoding->config[0] &= is_generic ? GENERIC_CONFIG_MASK : UINT64_MAX;
}

/* 0, an errno or a REFUSAL. */
static int settle_encoding(const struct probe *probe, const struct selector *selector,
			   struct encoding *encoding)
{
	bool is_on_core = selector_is_on_core(selector);
	/* Its driver takes any precision, and does nothing about it. */
	bool is_arm_core = is_on_core && pmus_cpu(probe->pmus)->is_arm;

	if (is_on_core)
		settle_form(probe, selector, encoding);
	if (selector->most_precise && probe->sampling && selector_is_hardware(selector) &&
	    !is_arm_core)
		encoding->precise = 3;

	int code = probe_try(probe, selector, encoding, probe->sampling);

	while (code && encoding->precise > selector->precise) {
		encoding->precise--;
		code = probe_try(probe, selector, encoding, probe->sampling);
	}
	if (code || !is_on_core)
		return code;
	if (probe->sampling && encoding->precise && is_arm_core)
		return REFUSAL_IGNORES_PRECISION;
	if (!trial_counts(probe, selector, encoding))
		return REFUSAL_COUNTS_NOTHING;
	return probe->sampling && !trial_interrupts(probe, encoding) ? REFUSAL_NEVER_INTERRUPTS : 0;
}

static void settle_scope(const struct probe *probe, struct selector *selector)
{
	bool allowed = probe->kernel->allows_kernel_mode;
	const struct pmu *pmu = selector->encodings[0].pmu;

	if (!allowed && !selector->user && !selector->kernel)
		selector->narrowed = selector->user = true;
	if (!allowed && selector->kernel)
		probe_refuse_for_permission(probe, selector,
					    "this user may not measure kernel code");
	else if (!allowed && selector_is_kernel_only(selector))
		probe_refuse_for_permission(
			probe, selector,
			"it occurs only in the kernel, which this user may not measure");
	else if (selector_scope(selector) == SCOPE_USER && selector_is_kernel_only(selector))
		probe_refuse(probe, selector, COUNT_NOT_PERMITTED,
			     "it occurs only in the kernel; drop :u");
	else if (pmu && pmu->is_uncore && !probe->whole_cpus)
		probe_refuse(probe, selector, COUNT_NOT_SUPPORTED,
			     "%s counts for the whole machine, not for a process; add -a",
			     pmu->name);
}

/* Whether some usable CPU is left without the event. */
static bool misses_cpu(const struct probe *probe, const struct selector *selector)
{
	array_for_each(cpu, probe->cpus)
		if (!selector_encoding(selector, *cpu))
			return true;
	return false;
}

struct error *probe_selector(const struct probe *probe, struct selector *selector)
{
	struct encoding refused = {0};
	size_t kept = 0;
	int refusal = 0;

	if (selector->status == COUNT_OK)
		settle_scope(probe, selector);
	if (selector->status != COUNT_OK)
		return NULL;
	for (size_t i = 0; i < selector->encoding_count; i++) {
		struct encoding encoding = selector->encodings[i];

		if (probe_first_cpu(probe, &encoding) == NO_CPU)
			continue;

		int code = settle_encoding(probe, selector, &encoding);

		if (is_shortage(code))
			return kernel_open_error(code);
		if (code) {
			refusal = code;
			refused = encoding;
		} else {
			selector->encodings[kept++] = encoding;
		}
	}
	if (kept) {
		selector->encoding_count = kept;
		selector->misses_core_type =
			selector_is_on_core(selector) && misses_cpu(probe, selector);
	}
	if (refusal)
		probe_explain(probe, selector, refused, refusal);
	else if (!kept)
		probe_refuse(probe, selector, COUNT_NOT_SUPPORTED,
			     "none of the CPUs that have it is online and measured");
	if (kept)
		selector->status = COUNT_OK;
	return NULL;
}
