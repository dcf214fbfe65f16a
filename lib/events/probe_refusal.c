/* Tries an event, and says why it was refused. */
#include <string.h>

#include "probe_refusal.h"

uint32_t probe_first_cpu(const struct probe *probe, const struct encoding *encoding)
{
	array_for_each(cpu, probe->cpus)
		if (pmu_has_cpu(encoding->pmu, *cpu))
			return *cpu;
	return NO_CPU;
}

int probe_try(const struct probe *probe, const struct selector *selector,
	      const struct encoding *encoding, const struct sampling_options *sampling)
{
	struct perf_event_attr attr = attr_for_event(probe->kernel, selector, encoding, sampling);

	return kernel_try(probe->kernel, &attr, probe->whole_cpus ? -1 : 0,
			  probe_first_cpu(probe, encoding));
}

void probe_refuse(const struct probe *probe, struct selector *selector, enum count_status status,
		  const char *format, ...)
{
	AUTO_FREE char *reason = FORMAT_ARGUMENTS(format);

	selector->status = status;
	selector->reason = arena_printf(&probe->pmus->arena, "%s", reason);
}

void probe_refuse_for_permission(const struct probe *probe, struct selector *selector,
				 const char *cause)
{
	/* A tracepoint's fields can hold anything of the kernel's. */
	AUTO_FREE char *remedy =
		kernel_permission_remedy(selector->fields && probe->sampling ? -1 : 1);

	probe_refuse(probe, selector, COUNT_NOT_PERMITTED, "%s: %s", cause, remedy);
}

static int try_cycles(const struct probe *probe, const struct pmu *pmu)
{
	struct selector cycles = {.user = !probe->kernel->allows_kernel_mode};
	struct encoding encoding = {pmu, .type = PERF_TYPE_HARDWARE};
	int code = probe_try(probe, &cycles, &encoding, NULL);

	encoding.excludes_guest = true;
	return code && probe_try(probe, &cycles, &encoding, NULL) ? code : 0;
}

/* Whether the event failed for leaving a mode out. `code` is what counting it gave. */
static bool cannot_exclude(const struct probe *probe, const struct selector *selector,
			   const struct encoding *encoding, int code)
{
	struct selector unrestricted = {0};

	if (selector_scope(selector) == SCOPE_ALL)
		return false;
	if (probe->kernel->allows_kernel_mode)
		return !probe_try(probe, &unrestricted, encoding, NULL);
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
	probe_refuse(probe, selector, COUNT_NOT_SUPPORTED, "%s", reason);
}

/* A PMU gives the same few codes for everything, so try again with one thing changed. */
static void explain_errno(const struct probe *probe, struct selector *selector,
			  struct encoding encoding, int code)
{
	bool was_precise = encoding.precise;

	encoding.precise = 0;
	if (was_precise && !probe_try(probe, selector, &encoding, probe->sampling)) {
		probe_refuse(probe, selector, COUNT_NOT_SUPPORTED,
			     "the PMU cannot sample it that precisely; drop :p, or use :P");
		return;
	}
	if (probe->sampling)
		code = probe_try(probe, selector, &encoding, NULL);
	if (!code && selector->fields)
		probe_refuse_for_permission(probe, selector,
					    "this user may not read a tracepoint's fields");
	else if (!code && encoding.pmu && !encoding.pmu->is_core)
		probe_refuse(probe, selector, COUNT_NOT_SUPPORTED,
			     "%s only counts; use `armprof stat`", encoding.pmu->name);
	else if (!code)
		probe_refuse(
			probe, selector, COUNT_NOT_SUPPORTED,
			"the PMU can count but not sample, as it has no overflow interrupt%s; use "
			"`armprof stat`, or sample cpu-clock",
			pmus_cpu(probe->pmus)->is_arm ? " in the device tree" : "");
	else if (!cannot_exclude(probe, selector, &encoding, code)) {
		if (code == ENOENT || code == EINVAL || code == EOPNOTSUPP || code == ENODEV)
			explain_absence(probe, selector, &encoding);
		else if (code == EACCES || code == EPERM)
			probe_refuse_for_permission(probe, selector,
						    "the kernel refuses the event");
		else
			probe_refuse(probe, selector, COUNT_NOT_SUPPORTED,
				     "perf_event_open failed: %s%s", strerror(code),
				     code == EBUSY ? "; another program holds the PMU" : "");
	} else if (probe->kernel->allows_kernel_mode)
		probe_refuse(probe, selector, COUNT_NOT_SUPPORTED,
			     "the PMU cannot exclude kernel mode or user mode; drop :u or :k");
	else
		probe_refuse_for_permission(
			probe, selector,
			"the PMU cannot exclude kernel mode, which this user may not "
			"measure");
}

void probe_explain(const struct probe *probe, struct selector *selector, struct encoding encoding,
		   int code)
{
	static const char *const reasons[] = {
		[-REFUSAL_COUNTS_NOTHING] =
			"the PMU takes the event but counts nothing, as when a hypervisor or a "
			"board's firmware withholds it; use software events, or try "
			"secure-reg-access in the device tree's pmu node",
		[-REFUSAL_NEVER_INTERRUPTS] =
			"the PMU counts but never interrupts, as in some virtual machines and with "
			"a wrong interrupt in the device tree; use `armprof stat`, or sample "
			"cpu-clock",
		[-REFUSAL_IGNORES_PRECISION] =
			"an ARM core's PMU cannot sample precisely; drop :p, or use :P",
	};

	if (code < 0)
		probe_refuse(probe, selector, COUNT_NOT_SUPPORTED, "%s", reasons[-code]);
	else
		explain_errno(probe, selector, encoding, code);
}
