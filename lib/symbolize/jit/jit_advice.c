#include "jit_advice.h"

/* A test suite or a busy server runs thousands of them, and the remedy is the same. */
#define MOST_OF_A_KIND 3

static size_t count_of_kind(const struct warnings *warnings, const struct warning_kind *kind)
{
	size_t count = 0;

	array_for_each(warning, warnings)
		count += warning->kind == kind;
	return count;
}

#define WARN_A_FEW_TIMES(warnings, kind, ...)                                                      \
	(count_of_kind(warnings, KIND_OF_WARNING(kind)) < MOST_OF_A_KIND                           \
		 ? WARN(warnings, kind, __VA_ARGS__)                                               \
		 : (void)0)

void jit_advise_on_log(const struct jit_process *process)
{
	struct warnings *warnings = &process->recording->warnings;
	const struct jit_watch *watch = &process->watch;
	AUTO_FREE char *path = jit_watch_path(watch);
	bool skipped_name = process->unnamed && watch->log.skipped_name;

	if (process->unnamed && watch->complaint)
		WARN_A_FEW_TIMES(warnings, jit_map_refused, FIGURE(pid, watch->pid),
				 FIGURE(path, path), FIGURE(cause, watch->complaint),
				 FIGURE(is_dump, watch->dump_path != NULL));
	if (skipped_name || process->has_large_function || process->has_dropped_sites)
		WARN_A_FEW_TIMES(warnings, jit_past_limits, FIGURE(pid, watch->pid),
				 FIGURE(long_name, skipped_name),
				 FIGURE(large_function, process->has_large_function),
				 FIGURE(many_waiting, process->has_dropped_sites));
	if (process->has_unchecked_names)
		WARN_A_FEW_TIMES(warnings, jit_names_came_late, FIGURE(pid, watch->pid),
				 FIGURE(path, path));
	if (process->ambiguous)
		WARN_A_FEW_TIMES(warnings, jit_addresses_reused, FIGURE(pid, watch->pid),
				 FIGURE(path, path), FIGURE(is_dump, watch->dump_path != NULL));
}

static bool has_been_told(const struct warnings *warnings, uint32_t pid)
{
	array_for_each(warning, warnings)
		if ((warning->kind == KIND_OF_WARNING(jit_map_refused) ||
		     warning->kind == KIND_OF_WARNING(jit_unlisted)) &&
		    warning_figure(warning, "pid").number == pid)
			return true;
	return false;
}

void jit_advise_on_runtime(struct recording *recording, uint32_t pid, bool if_known)
{
	bool has[RUNTIME_COUNT] = {0}, knows_any = false;

	if (has_been_told(&recording->warnings, pid))
		return;
	array_for_each(module, &recording->modules) {
		enum jit_runtime runtime = jit_runtime_of(*module);

		has[runtime] = true;
		knows_any |= runtime != RUNTIME_OTHER;
	}
	if (knows_any || !if_known)
		WARN_A_FEW_TIMES(&recording->warnings, jit_unlisted, FIGURE(pid, pid),
				 FIGURE(node, has[RUNTIME_V8]), FIGURE(jvm, has[RUNTIME_HOTSPOT]),
				 FIGURE(luajit, has[RUNTIME_LUAJIT]),
				 FIGURE(dotnet, has[RUNTIME_DOTNET]), FIGURE(known, knows_any));
}
