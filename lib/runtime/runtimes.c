#include "runtime/runtimes.h"

#include "base/cursor.h"
#include "go/go.h"
#include "model/goroutine.h"
#include "model/script_code.h"
#include "notes.h"
#include "python/python.h"

/* A process is read for one of them: the first that it has. */
static const struct runtime *const all_runtimes[] = {
	&python_runtime,
	&go_runtime,
};

struct examined_module {
	bool is_examined, is_untold;   /* the latter of a version that is not known */
	const struct runtime *runtime; /* NULL unless it is an interpreter */
	struct runtime_version version;
};

struct runtimes {
	struct recording *recording;
	struct object_store *store;
	ARRAY(struct examined_module) modules;
	struct map functions; /* their ids, by key */
	uint32_t last_interpreter;
	struct frames evaluated, merged;
};

struct runtimes *runtimes_create(struct recording *recording, struct object_store *store)
{
	struct runtimes *runtimes = NEW(struct runtimes);

	runtimes->recording = recording;
	runtimes->store = store;
	return runtimes;
}

static struct examined_module examine(struct runtimes *runtimes, uint32_t id)
{
	const struct module *module = recording_module(runtimes->recording, id);
	struct object *object = module->kind == MODULE_FILE && !module->has_file_offsets
					? object_store_get(runtimes->store, id)
					: NULL;
	struct runtime_version version;

	for (size_t i = 0; object && i < COUNT_OF(all_runtimes); i++)
		if (all_runtimes[i]->recognise(object, &version))
			return (struct examined_module){true, !version.is_known, all_runtimes[i],
							version};
	return (struct examined_module){.is_examined = true};
}

/* NULL unless the module is an interpreter of a known version. */
static const struct runtime *runtime_in(struct runtimes *runtimes, uint32_t module)
{
	if (module >= runtimes->modules.count)
		array_extend(&runtimes->modules, (size_t)module + 1);

	struct examined_module *known = &runtimes->modules.items[module];

	if (!known->is_examined)
		*known = examine(runtimes, module);
	return known->version.is_known ? known->runtime : NULL;
}

static void tell_if_unknown(struct runtimes *runtimes, uint32_t module)
{
	struct examined_module *known = &runtimes->modules.items[module];

	if (!known->is_untold)
		return;
	known->is_untold = false;
	WARN(&runtimes->recording->warnings, runtime_unknown,
	     FIGURE(path, recording_module(runtimes->recording, module)->path),
	     FIGURE(runtime, known->runtime->name),
	     FIGURE(version, (const char *)known->version.text),
	     FIGURE(known, known->runtime->known_versions));
}

static uint32_t find_interpreter(struct runtimes *runtimes, const struct frames *frames)
{
	uint32_t module = 0;

	array_for_each(frame, frames) {
		if (frame->module == module)
			continue;
		module = frame->module;
		if (runtime_in(runtimes, module))
			return module;
		tell_if_unknown(runtimes, module);
	}
	return 0;
}

static void take_function(struct runtimes *runtimes, uint64_t key, struct cursor *notes)
{
	const char *file = cursor_string(notes), *name = cursor_string(notes);

	if (!name || map_get(&runtimes->functions, key))
		return;

	uint32_t module = recording_add_module(
		runtimes->recording, &(struct module){.kind = MODULE_SCRIPT, .path = file});

	map_set(&runtimes->functions, key,
		script_add_function(runtimes->recording, module, key, name));
}

static void take_frame(struct runtimes *runtimes, uint64_t address)
{
	struct recording *recording = runtimes->recording;
	uint32_t function = map_get(&runtimes->functions, address - script_line(address));
	uint32_t module = recording_function(recording, function)->module;
	uint32_t location = recording_add_location(recording, module, address, LOCATION_PC);

	recording_location(recording, location)->function = function;
	array_push(&runtimes->evaluated, (struct frame){.address = address, .module = module});
}

/* Reads the next evaluator's frames, and gives its address on the stack; 0 after the last. */
static uint64_t take_evaluator(struct runtimes *runtimes, struct cursor *notes)
{
	runtimes->evaluated.count = 0;
	while (notes->left) {
		enum note note = cursor_u8(notes);
		uint64_t value = cursor_u64(notes);

		if (note == NOTE_EVALUATOR)
			return value;
		if (note == NOTE_FUNCTION)
			take_function(runtimes, value, notes);
		else
			take_frame(runtimes, value);
	}
	return 0;
}

void runtimes_merge(struct runtimes *runtimes, struct payload notes, struct frames *frames)
{
	runtimes->last_interpreter = find_interpreter(runtimes, frames);
	if (!runtimes->last_interpreter || !notes.size ||
	    goroutine_from_notes(notes, &(struct goroutine){0}))
		return;

	struct cursor in = cursor_over(notes.bytes, notes.size, false);
	struct frames merged = runtimes->merged;
	uint64_t evaluator = take_evaluator(runtimes, &in);

	merged.count = 0;
	array_for_each(frame, frames) {
		array_push(&merged, *frame);
		if (!frame->sp || frame == array_last(frames) ||
		    !runtime_in(runtimes, frame->module))
			continue;
		while (evaluator && evaluator < frame->sp)
			evaluator = take_evaluator(runtimes, &in);
		if (!evaluator || evaluator >= frame[1].sp)
			continue;
		array_for_each(evaluated, &runtimes->evaluated)
			array_push(&merged, *evaluated);
		evaluator = take_evaluator(runtimes, &in);
	}
	/* Each keeps the other's room for the next sample. */
	runtimes->merged.items = frames->items;
	runtimes->merged.capacity = frames->capacity;
	frames->items = merged.items;
	frames->capacity = merged.capacity;
	frames->count = merged.count;
}

uint32_t runtimes_last_interpreter(const struct runtimes *runtimes)
{
	return runtimes->last_interpreter;
}

bool runtimes_can_read(struct runtimes *runtimes, uint32_t module)
{
	return runtime_in(runtimes, module);
}

bool runtimes_prefer(struct runtimes *runtimes, uint32_t module)
{
	return runtime_in(runtimes, module) == all_runtimes[0];
}

struct runtime_reader runtimes_open(struct runtimes *runtimes, uint32_t module, uint64_t bias)
{
	return runtime_in(runtimes, module)
		->open(object_store_get(runtimes->store, module), bias,
		       runtimes->recording->runs.items[0].arch);
}

void runtimes_forget(struct runtimes *runtimes)
{
	array_free(&runtimes->modules);
	map_free(&runtimes->functions, NULL);
	runtimes->last_interpreter = 0;
}

void runtimes_destroy(struct runtimes *runtimes)
{
	if (!runtimes)
		return;
	runtimes_forget(runtimes);
	array_free(&runtimes->evaluated);
	array_free(&runtimes->merged);
	free(runtimes);
}
