#include "jit_names.h"

#include "base/clock.h"
#include "base/limits.h"
#include "compilation.h"
#include "jit_advice.h"

struct jit_names_state {
	int64_t started; /* in seconds since 1970 */
	ARRAY(struct jit_process *) processes;
	struct map past_by_module;
};

static struct jit_names_state *state_of(struct naming *naming)
{
	return naming_state(naming, &jit_names);
}

void jit_names_start(struct naming *naming)
{
	state_of(naming)->started = (int64_t)(clock_ns(CLOCK_REALTIME) / NS_PER_S);
}

static struct jit_process *process_of(struct naming *naming, uint32_t module)
{
	struct jit_names_state *state = state_of(naming);
	struct jit_process *process =
		naming->is_live ? (struct jit_process *)recording_module(naming->recording, module)
					  ->generated
				: map_get_pointer(&state->past_by_module, module);

	if (process)
		return process;
	if (naming->is_live) {
		process = jit_process_create(naming->recording, module, state->started);
	} else {
		process = jit_process_create_past(naming->recording, module);
		map_set_pointer(&state->past_by_module, module, process);
	}
	array_push(&state->processes, process);
	return process;
}

void jit_names_watch(struct naming *naming, uint32_t module, const struct raw_mapping *dump)
{
	struct jit_process *process = process_of(naming, module);

	if (dump)
		jit_process_take_dump(process, dump);
}

static struct symbol symbol_of(struct jit_process *process, const struct code_entry *code)
{
	if (code->code_offset && !process->recording->redacts &&
	    !map_get(&process->compilations, (uintptr_t)code))
		map_set(&process->compilations, (uintptr_t)code,
			compilation_add(process->recording, process->module, &process->watch,
					code));
	process->has_large_function |= code->code_offset && code->size > LIMIT_MODULE_IMAGE;
	return (struct symbol){.address = code->address,
			       .size = code->size,
			       .name = code->name,
			       .tag = map_get(&process->compilations, (uintptr_t)code)};
}

static bool find(struct naming *naming, const struct name_request *request, struct symbol *found)
{
	struct code bytes;

	if (compilation_read(recording_module(naming->recording, request->module), found, &bytes))
		return request->address - found->address < found->size;
	if (request->is_data || !request->location ||
	    (!naming->is_live && !naming_perf_run(naming, request->module)))
		return false;

	struct jit_process *process = process_of(naming, request->module);
	const struct code_entry *code = jit_process_find(process, request->location);

	if (code)
		*found = symbol_of(process, code);
	return code;
}

static bool find_frames(struct naming *naming, uint32_t module, uint64_t address, bool lines,
			struct object_frames *frames)
{
	if (!lines)
		return false;
	frames->count = 0;
	array_push(frames, compilation_line(recording_module(naming->recording, module), address));
	return true;
}

static void advise(const struct jit_process *process)
{
	jit_advise_on_log(process);
	/* Every JIT compiler has a few stubs that it does not list. */
	if (process->unnamed > process->named)
		jit_advise_on_runtime(process->recording, process->watch.pid, true);
}

static void catch_up(struct naming *naming, bool last, struct late_names sink)
{
	array_for_each(entry, &state_of(naming)->processes) {
		struct jit_process *process = *entry;

		jit_process_catch_up(process, last);
		array_for_each(site, &process->sites.news) {
			struct symbol symbol = symbol_of(process, (*site)->code);

			(*site)->has_news = false;
			sink.take(sink.context, jit_process_location(process, *site), &symbol);
		}
		process->sites.news.count = 0;
		if (last)
			advise(process);
	}
}

static bool explain(struct naming *naming, const struct name_tally *tally)
{
	const struct jit_process *process =
		map_get_pointer(&state_of(naming)->past_by_module, tally->module);

	if (process)
		jit_advise_on_log(process);
	if (tally->unnamed > tally->named)
		jit_advise_on_runtime(naming->recording,
				      recording_module(naming->recording, tally->module)->pid,
				      false);
	return true;
}

static void forget(struct naming *naming, const bool *keep)
{
	struct jit_names_state *state = state_of(naming);
	size_t kept = 0;

	array_for_each(entry, &state->processes) {
		struct jit_process *process = *entry;

		if (keep[process->module]) {
			jit_process_forget(process);
			state->processes.items[kept++] = process;
			continue;
		}
		jit_process_catch_up(process, true);
		advise(process);
		jit_process_destroy(process);
	}
	state->processes.count = kept;
}

static void release(void *pointer)
{
	struct jit_names_state *state = pointer;

	array_for_each(process, &state->processes)
		jit_process_destroy(*process);
	array_free(&state->processes);
	map_free(&state->past_by_module, NULL);
}

const struct name_provider jit_names = {
	.module_kinds = KIND_BIT(MODULE_JIT),
	.state_size = sizeof(struct jit_names_state),
	.find = find,
	.find_frames = find_frames,
	.catch_up = catch_up,
	.explain = explain,
	.forget = forget,
	.release = release,
};
