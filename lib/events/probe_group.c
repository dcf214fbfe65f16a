/* Whether events can be on a PMU together. */
#include <unistd.h>

#include "base/buffer.h"
#include "probe_refusal.h"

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

static struct error *probe_group_reading(const struct probe *probe, const struct selector *members,
					 size_t count)
{
	struct perf_event_attr attr =
		attr_for_event(probe->kernel, members, members->encodings, probe->sampling);

	for (size_t i = 0; i < count; i++)
		if (members[i].misses_core_type)
			return error_new(":S needs every event of its group on every measured CPU, "
					 "and some lack %s; drop :S",
					 members[i].name);
	attr.inherit = 1;
	if (probe->inherits && kernel_try(probe->kernel, &attr, 0,
					  probe_first_cpu(probe, members->encodings)) == EINVAL)
		return error_new("before Linux 6.12, :S cannot follow new threads and children; "
				 "drop :S, or add -i to leave those out, or -a");
	return NULL;
}

struct error *probe_group(const struct probe *probe, const struct selector *members, size_t count)
{
	if (members->reads_group && probe->sampling)
		TRY(probe_group_reading(probe, members, count));
	for (size_t i = 0; i < MAX(probe->pmus->core_count, 1); i++) {
		struct encoding core = {.pmu = probe->pmus->core_count ? &probe->pmus->all.items[i]
								       : NULL};
		uint32_t cpu = probe_first_cpu(probe, &core);

		if (cpu != NO_CPU)
			TRY(probe_group_on(probe, members, count, cpu));
	}
	return NULL;
}
