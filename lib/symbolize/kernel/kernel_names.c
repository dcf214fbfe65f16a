#include "kernel_names.h"

#include <string.h>

#include "events/cpu_info.h"
#include "model/module_role.h"
#include "running_kernel.h"

enum {
	NOT_RUNNING = 1,
	RUNNING
};

struct kernel_names_state {
	struct running_kernel kernel;
	uint32_t kernel_module; /* while recording; 0 until there is a kernel address */
	struct map bpf_symbols; /* by module, while recording */
	struct map by_module;	/* for a reader: whether it is running */
};

static struct kernel_names_state *state_of(struct naming *naming)
{
	return naming_state(naming, &kernel_names);
}

/* Another program can follow at the same address, so each function is a module of its own. */
static uint32_t add_bpf_module(struct naming *naming, const struct bpf_function *function)
{
	struct kernel_names_state *state = state_of(naming);
	struct module module = {.kind = MODULE_KERNEL_MODULE,
				.arch = kernel_arch(),
				.path = BPF_MODULE,
				.identity.code_hash =
					hash_bytes(function->name, strlen(function->name), 0),
				.load_address = function->start};
	uint32_t id = recording_add_module(naming->recording, &module);
	struct symbol *symbol = map_get_pointer(&state->bpf_symbols, id);

	if (symbol && !strcmp(symbol->name, function->name))
		return id;

	size_t name_size = strlen(function->name) + 1;

	free(symbol);
	symbol = must_malloc(sizeof(*symbol) + name_size);
	*symbol = (struct symbol){.size = function->size,
				  .name = memcpy(symbol + 1, function->name, name_size)};
	map_set_pointer(&state->bpf_symbols, id, symbol);
	return id;
}

uint32_t kernel_names_locate(struct naming *naming, uint64_t runtime_addr, uint64_t time,
			     uint64_t *address)
{
	struct kernel_names_state *state = state_of(naming);
	struct loaded_module *loaded = kernel_module_at(&state->kernel, runtime_addr);
	uint32_t *id = loaded ? &loaded->id : &state->kernel_module;
	const struct bpf_function *function =
		kernel_is_beyond_image(&state->kernel, runtime_addr) && !loaded
			? kernel_bpf_function(&state->kernel, runtime_addr, time)
			: NULL;

	if (function) {
		*address = runtime_addr - function->start;
		return add_bpf_module(naming, function);
	}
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

/* For a perf.data of this boot, whose programs may still be loaded. */
static bool find_past_bpf(struct naming *naming, const struct name_request *request,
			  struct symbol *found)
{
	struct running_kernel *kernel = &state_of(naming)->kernel;
	const struct run *run = naming_perf_run(naming, request->module);
	const struct bpf_function *function = kernel_bpf_function(kernel, request->address, 0);

	if (!function || function->loaded > run->start_time ||
	    recording_module(naming->recording, request->module)->load_address !=
		    kernel_describe(kernel).load_address)
		return false;
	*found = (struct symbol){
		.address = function->start, .size = function->size, .name = function->name};
	return true;
}

static bool find(struct naming *naming, const struct name_request *request, struct symbol *found)
{
	struct kernel_names_state *state = state_of(naming);
	const struct module *module = recording_module(naming->recording, request->module);

	if (request->is_data || !(naming->is_live || is_running(naming, request->module)))
		return false;
	if (naming->is_live && !strcmp(module->name, BPF_MODULE)) {
		*found = *(const struct symbol *)map_get_pointer(&state->bpf_symbols,
								 request->module);
		return true;
	}
	return kernel_find_function(&state->kernel, module, request->address, found) ||
	       (!naming->is_live && module->kind == MODULE_KERNEL &&
		find_past_bpf(naming, request, found));
}

static void catch_up(struct naming *naming, bool last, struct late_names sink)
{
	struct kernel_names_state *state = state_of(naming);
	AUTO_FREE char *hidden =
		state->kernel_module ? kernel_explain_hidden(&state->kernel) : NULL;

	(void)last;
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

static void forget(struct naming *naming, const bool *keep)
{
	struct kernel_names_state *state = state_of(naming);

	(void)keep;
	state->kernel_module = 0;
	state->kernel.modules_are_current = false;
	map_free(&state->bpf_symbols, free);
}

static void release(void *pointer)
{
	struct kernel_names_state *state = pointer;

	kernel_free(&state->kernel);
	map_free(&state->bpf_symbols, free);
	map_free(&state->by_module, NULL);
}

const struct name_provider kernel_names = {
	.module_kinds = KIND_BIT(MODULE_KERNEL) | KIND_BIT(MODULE_KERNEL_MODULE),
	.state_size = sizeof(struct kernel_names_state),
	.find = find,
	.catch_up = catch_up,
	.explain = explain,
	.forget = forget,
	.release = release,
};
