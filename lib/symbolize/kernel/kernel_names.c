#include "kernel_names.h"

#include "running_kernel.h"

enum {
	NOT_RUNNING = 1,
	RUNNING
};

struct kernel_names_state {
	struct running_kernel kernel;
	uint32_t kernel_module; /* while recording; 0 until there is a kernel address */
	struct map by_module;	/* for a reader: whether it is running */
};

static struct kernel_names_state *state_of(struct naming *naming)
{
	return naming_state(naming, &kernel_names);
}

uint32_t kernel_names_locate(struct naming *naming, uint64_t runtime_addr, uint64_t *address)
{
	struct kernel_names_state *state = state_of(naming);
	struct loaded_module *loaded = kernel_module_at(&state->kernel, runtime_addr);
	uint32_t *id = loaded ? &loaded->id : &state->kernel_module;

	if (!*id) {
		struct module module =
			loaded ? kernel_describe_module(loaded) : kernel_describe(&state->kernel);

		*id = recording_add_module(naming->recording, &module);
	}
	*address = runtime_addr - (loaded ? loaded->start : 0);
	return *id;
}

static bool is_running(struct naming *naming, uint32_t id)
{
	struct kernel_names_state *state = state_of(naming);
	const struct run *run = naming_perf_run(naming, id);

	if (run && !map_get(&state->by_module, id))
		map_set(&state->by_module, id,
			kernel_is_running(&state->kernel, recording_module(naming->recording, id),
					  run->kernel_release)
				? RUNNING
				: NOT_RUNNING);
	return map_get(&state->by_module, id) == RUNNING;
}

static bool find(struct naming *naming, const struct name_request *request, struct symbol *found)
{
	return !request->is_data && (naming->is_live || is_running(naming, request->module)) &&
	       kernel_find_function(&state_of(naming)->kernel,
				    recording_module(naming->recording, request->module),
				    request->address, found);
}

static void catch_up(struct naming *naming, bool last, struct late_names sink)
{
	struct kernel_names_state *state = state_of(naming);
	AUTO_FREE char *hidden =
		last && state->kernel_module ? kernel_explain_hidden(&state->kernel) : NULL;

	(void)sink;
	state->kernel.modules_are_current = false;
	if (hidden)
		WARN(&naming->recording->warnings, kernel_hidden, FIGURE(cause, hidden));
}

static bool explain(struct naming *naming, const struct name_tally *tally)
{
	const struct module *module = recording_module(naming->recording, tally->module);
	struct warnings *warnings = &naming->recording->warnings;

	if (tally->named || !tally->unnamed ||
	    warnings_find(warnings, KIND_OF_WARNING(kernel_hidden)))
		return false;

	const char *refusals = object_store_outcome(naming->store, tally->module).refusals;
	AUTO_FREE char *hidden = naming_perf_run(naming, tally->module)
					 ? kernel_explain_hidden(&state_of(naming)->kernel)
					 : NULL;

	WARN(warnings, kernel_unnamed, FIGURE(path, module->path), FIGURE(refusals, refusals),
	     FIGURE(hidden, hidden != NULL),
	     FIGURE(takes_vmlinux, module->kind == MODULE_KERNEL && kernel_is_placed(module)),
	     FIGURE(from_perf, naming_perf_run(naming, tally->module) != NULL));
	return true;
}

static void release(void *pointer)
{
	struct kernel_names_state *state = pointer;

	kernel_free(&state->kernel);
	map_free(&state->by_module, NULL);
}

const struct name_provider kernel_names = {
	.module_kinds = KIND_BIT(MODULE_KERNEL) | KIND_BIT(MODULE_KERNEL_MODULE),
	.state_size = sizeof(struct kernel_names_state),
	.find = find,
	.catch_up = catch_up,
	.explain = explain,
	.release = release,
};
