#include "events/probe.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/buffer.h"

#define GENERIC_CONFIG_MASK UINT64_C(0xffffffff)

/* The first usable CPU of the encoding's PMU, or NO_CPU. */
static uint32_t first_cpu(const struct probe *probe, const struct encoding *encoding)
{
	array_for_each(cpu, probe->cpus)
		if (pmu_has_cpu(encoding->pmu, *cpu))
			return *cpu;
	return NO_CPU;
}

static int try_encoding(const struct probe *probe, const struct selector *selector,
			const struct encoding *encoding, const struct sampling_options *sampling)
{
	struct perf_event_attr attr = attr_for_event(probe->kernel, selector, encoding, sampling);

	return kernel_try(probe->kernel, &attr, probe->whole_cpus ? -1 : 0,
			  first_cpu(probe, encoding));
}

static bool is_shortage(int code)
{
	return code == EMFILE || code == ENFILE || code == ENOMEM;
}

static PRINTF_LIKE(4) void refuse(const struct probe *probe, struct selector *selector,
				  enum count_status status, const char *format, ...)
{
	AUTO_FREE char *reason = FORMAT_ARGUMENTS(format);

	selector->status = status;
	selector->reason = arena_printf(&probe->pmus->arena, "%s", reason);
}

static void refuse_for_permission(const struct probe *probe, struct selector *selector,
				  const char *cause)
{
	AUTO_FREE char *remedy = kernel_permission_remedy(1);

	refuse(probe, selector, COUNT_NOT_PERMITTED, "%s: %s", cause, remedy);
}

static int try_cycles(const struct probe *probe, const struct pmu *pmu)
{
	struct selector cycles = {.user = !probe->kernel->allows_kernel_mode};
	struct encoding encoding = {pmu, .type = PERF_TYPE_HARDWARE};

	return try_encoding(probe, &cycles, &encoding, NULL);
}

/* Whether the event failed for leaving a mode out. `code` is what counting it gave. */
static bool cannot_exclude(const struct probe *probe, const struct selector *selector,
			   const struct encoding *encoding, int code)
{
	struct selector unrestricted = {0};

	if (selector_scope(selector) == SCOPE_ALL)
		return false;
	if (probe->kernel->allows_kernel_mode)
		return !try_encoding(probe, &unrestricted, encoding, NULL);
	/* That cannot be tried without permission, but every core can count cycles. */
	if (code != EOPNOTSUPP && code != EINVAL && code != EPERM)
		return false;
	return (encoding->pmu && !encoding->pmu->is_core) ||
	       try_cycles(probe, encoding->pmu) == code;
}

static void explain_absence(const struct probe *probe, struct selector *selector,
			    const struct encoding *encoding)
{
	const char *reason = "this core does not have the event; `armprof list` shows its events";

	if (!selector_is_hardware(selector))
		reason = "this kernel does not have the event; `armprof list` shows its events";
	else if (encoding->pmu && !encoding->pmu->is_core)
		reason = "its PMU refuses the event; `armprof list` shows its events";
	else if (!probe->pmus->core_count && try_cycles(probe, NULL))
		reason = pmus_cpu(probe->pmus)->is_arm
				 ? "the kernel found no PMU, most likely because the device tree "
				   "has no pmu node; add one, or in a virtual machine turn the "
				   "PMU on"
				 : "this machine has no PMU, as is usual in a virtual machine; "
				   "turn it on in the hypervisor, or use software events";
	refuse(probe, selector, COUNT_NOT_SUPPORTED, "%s", reason);
}

/* A PMU gives the same few codes for everything, so try again with one thing changed. */
static void explain(const struct probe *probe, struct selector *selector, struct encoding encoding,
		    int code)
{
	bool was_precise = encoding.precise;

	encoding.precise = 0;
	if (was_precise && !try_encoding(probe, selector, &encoding, probe->sampling)) {
		refuse(probe, selector, COUNT_NOT_SUPPORTED,
		       "the PMU cannot sample it that precisely; drop :p, or use :P");
		return;
	}
	if (probe->sampling)
		code = try_encoding(probe, selector, &encoding, NULL);
	if (!code && encoding.pmu && !encoding.pmu->is_core)
		refuse(probe, selector, COUNT_NOT_SUPPORTED, "%s only counts; use `armprof stat`",
		       encoding.pmu->name);
	else if (!code)
		refuse(probe, selector, COUNT_NOT_SUPPORTED,
		       "the PMU can count but not sample, as it has no overflow interrupt%s; use "
		       "`armprof stat`, or sample cpu-clock",
		       pmus_cpu(probe->pmus)->is_arm ? " in the device tree" : "");
	else if (!cannot_exclude(probe, selector, &encoding, code)) {
		if (code == ENOENT || code == EINVAL || code == EOPNOTSUPP || code == ENODEV)
			explain_absence(probe, selector, &encoding);
		else if (code == EACCES || code == EPERM)
			refuse_for_permission(probe, selector, "the kernel refuses the event");
		else
			refuse(probe, selector, COUNT_NOT_SUPPORTED, "perf_event_open failed: %s%s",
			       strerror(code),
			       code == EBUSY ? "; another program holds the PMU" : "");
	} else if (probe->kernel->allows_kernel_mode)
		refuse(probe, selector, COUNT_NOT_SUPPORTED,
		       "the PMU cannot exclude kernel mode or user mode; drop :u or :k");
	else
		refuse_for_permission(probe, selector,
				      "the PMU cannot exclude kernel mode, which this user may not "
				      "measure");
}

/* Tries the forms that mean the same, and leaves the one that works. */
static int settle_encoding(const struct probe *probe, const struct selector *selector,
			   struct encoding *encoding)
{
	bool is_generic =
		encoding->type == PERF_TYPE_HARDWARE || encoding->type == PERF_TYPE_HW_CACHE;

	/* Before Linux 6.6, ARM picks the PMU by the CPU and refuses to be told. */
	if (is_generic && encoding->config[0] > GENERIC_CONFIG_MASK &&
	    try_encoding(probe, selector, encoding, NULL))
		encoding->config[0] &= GENERIC_CONFIG_MASK;
	if (selector->most_precise && probe->sampling && selector_is_hardware(selector))
		encoding->precise = 3;

	int code = try_encoding(probe, selector, encoding, probe->sampling);

	while (code && encoding->precise > selector->precise) {
		encoding->precise--;
		code = try_encoding(probe, selector, encoding, probe->sampling);
	}
	return code;
}

static void settle_scope(const struct probe *probe, struct selector *selector)
{
	bool allowed = probe->kernel->allows_kernel_mode;
	const struct pmu *pmu = selector->encodings[0].pmu;

	if (!allowed && !selector->user && !selector->kernel)
		selector->narrowed = selector->user = true;
	if (!allowed && selector->kernel)
		refuse_for_permission(probe, selector, "this user may not measure kernel code");
	else if (!allowed && selector_is_kernel_only(selector))
		refuse_for_permission(
			probe, selector,
			"it occurs only in the kernel, which this user may not measure");
	else if (selector_scope(selector) == SCOPE_USER && selector_is_kernel_only(selector))
		refuse(probe, selector, COUNT_NOT_PERMITTED,
		       "it occurs only in the kernel; drop :u");
	else if (pmu && pmu->is_uncore && !probe->whole_cpus)
		refuse(probe, selector, COUNT_NOT_SUPPORTED,
		       "%s counts for the whole machine, not for a process; add -a", pmu->name);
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

		if (first_cpu(probe, &encoding) == NO_CPU)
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
		selector->misses_core_type = misses_cpu(probe, selector);
	}
	if (refusal)
		explain(probe, selector, refused, refusal);
	else if (!kept)
		refuse(probe, selector, COUNT_NOT_SUPPORTED,
		       "none of the CPUs that have it is online and measured");
	if (kept)
		selector->status = COUNT_OK;
	return NULL;
}

static struct error *group_error(const struct selector *members, size_t count,
				 const struct core_table *table, size_t needed, size_t fitted)
{
	AUTO_BUFFER struct buffer names = {0};
	AUTO_BUFFER struct buffer core = {0};

	for (size_t i = 0; i < count; i++)
		buffer_printf(&names, "%s%s", i ? "," : "", members[i].name);
	if (table && table->counters)
		buffer_printf(&core, " (%s has a cycle counter and %u event counters)",
			      table->title, table->counters);
	return error_new(
		"group {%s} needs %zu counters, but this core has only %zu for it%s; split "
		"the group, or drop the braces to share the counters",
		buffer_text(&names), needed, fitted, buffer_text(&core));
}

static struct error *probe_group_on(const struct probe *probe, const struct selector *members,
				    size_t count, uint32_t cpu)
{
	AUTO_ARRAY ARRAY(int) fds = {0};
	const struct pmu *pmu = NULL;
	size_t needed = 0, fitted = 0;
	int other = 0;

	for (const struct selector *member = members; member < members + count; member++) {
		const struct encoding *encoding = selector_encoding(member, cpu);

		if (!encoding || !selector_is_hardware(member))
			continue;

		struct perf_event_attr attr =
			attr_for_event(probe->kernel, member, encoding, probe->sampling);

		/* ARM's check leaves out a disabled event, unless exec will enable it. */
		attr.disabled = attr.enable_on_exec = !fds.count;

		int fd = kernel_open(probe->kernel, &attr, probe->whole_cpus ? -1 : 0, cpu,
				     fds.count ? fds.items[0] : -1);

		pmu = encoding->pmu;
		needed++;
		fitted += fd >= 0;
		if (fd >= 0)
			array_push(&fds, fd);
		else if (fd != -EINVAL && fd != -ENOSPC)
			other = -fd;
	}
	array_for_each(fd, &fds)
		close(*fd);
	if (other)
		return kernel_open_error(other);
	if (fitted == needed)
		return NULL;
	return group_error(members, count, pmus_table(probe->pmus, pmu), needed, fitted);
}

struct error *probe_group(const struct probe *probe, const struct selector *members, size_t count)
{
	for (size_t i = 0; i < MAX(probe->pmus->core_count, 1); i++) {
		struct encoding core = {.pmu = probe->pmus->core_count ? &probe->pmus->all.items[i]
								       : NULL};
		uint32_t cpu = first_cpu(probe, &core);

		if (cpu != NO_CPU)
			TRY(probe_group_on(probe, members, count, cpu));
	}
	return NULL;
}
