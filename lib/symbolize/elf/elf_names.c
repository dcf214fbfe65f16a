#include "elf_names.h"

#include "elf_advice.h"

/* A build or a test suite can run thousands of programs that are gone at once. */
#define LISTED_UNREAD_FILES 3

struct elf_names_state {
	/* All are for a recorder. */
	struct map unnamed_modules;
	uint32_t locations_checked;
	uint64_t unread_files, replaced_files;
};

struct object *elf_names_locate(struct naming *naming, const struct name_request *request,
				uint64_t *elf_vaddr)
{
	const struct module *module = recording_module(naming->recording, request->module);

	/* A running kernel lists its own names, and its image is large. */
	if (naming->is_live && module->kind == MODULE_KERNEL)
		return NULL;

	struct object *object = object_store_get(naming->store, request->module);

	*elf_vaddr = request->address;
	if (request->is_shown && module->has_file_offsets)
		return object && object_has_code(object) ? object : NULL;
	return object_store_elf_vaddr(naming->store, request->module, request->address, elf_vaddr)
		       ? object
		       : NULL;
}

struct symbol elf_names_answer(const struct naming *naming, const struct name_request *request,
			       uint64_t elf_vaddr, const struct symbol *symbol)
{
	struct symbol answer = *symbol;

	if (!recording_module(naming->recording, request->module)->has_file_offsets)
		answer.address += request->address - elf_vaddr;
	return answer;
}

static bool find(struct naming *naming, const struct name_request *request, struct symbol *found)
{
	uint64_t elf_vaddr;
	struct object *object = elf_names_locate(naming, request, &elf_vaddr);

	if (!object)
		return false;

	const struct symbol *symbol = request->is_data ? object_find_variable(object, elf_vaddr)
						       : object_find_function(object, elf_vaddr);

	if (symbol) {
		*found = elf_names_answer(naming, request, elf_vaddr, symbol);
	} else if (naming->is_live && !request->is_data) {
		struct elf_names_state *state = naming_state(naming, &elf_names);

		map_set(&state->unnamed_modules, request->module, true);
	}
	return symbol;
}

static bool is_slow(struct naming *naming, const struct name_request *request)
{
	uint64_t elf_vaddr;
	struct object *object = elf_names_locate(naming, request, &elf_vaddr);

	return object && !request->is_data && object_must_read_code(object, elf_vaddr);
}

static bool find_frames(struct naming *naming, uint32_t module, uint64_t address, bool lines,
			struct object_frames *frames)
{
	struct name_request request = {.module = module, .address = address, .is_shown = true};
	uint64_t elf_vaddr;
	struct object *object = elf_names_locate(naming, &request, &elf_vaddr);

	if (object)
		object_find_frames(object, elf_vaddr, lines, frames);
	return object;
}

static void warn_of_overwritten(struct naming *naming)
{
	struct elf_names_state *state = naming_state(naming, &elf_names);

	for (uint32_t id = 0; id < naming->recording->modules.count; id++) {
		struct object *object = map_get(&state->unnamed_modules, id)
						? object_store_get(naming->store, id)
						: NULL;

		if (object && object_has_changed(object))
			WARN(&naming->recording->warnings, file_overwritten,
			     FIGURE(path, recording_module(naming->recording, id)->path));
	}
	map_free(&state->unnamed_modules, NULL);
}

static void warn_of_unread(struct naming *naming)
{
	struct elf_names_state *state = naming_state(naming, &elf_names);
	struct recording *recording = naming->recording;

	for (; state->locations_checked < recording->locations.count; state->locations_checked++) {
		const struct location *location =
			recording_location(recording, state->locations_checked);
		struct module *module = recording_module(recording, location->module);

		if (!module->unread_because || location->kind == LOCATION_DATA)
			continue;
		if (++state->unread_files <= LISTED_UNREAD_FILES)
			warnings_raise(&recording->warnings,
				       module->was_replaced ? KIND_OF_WARNING(file_replaced_unread)
							    : KIND_OF_WARNING(file_unread),
				       FIGURES(FIGURE(path, module->name),
					       FIGURE(cause, module->unread_because)));
		else
			state->replaced_files += module->was_replaced;
		module->unread_because = NULL;
	}
}

static void catch_up(struct naming *naming, bool last, struct late_names sink)
{
	const struct elf_names_state *state = naming_state(naming, &elf_names);

	(void)sink;
	warn_of_unread(naming);
	if (!last)
		return;
	warn_of_overwritten(naming);
	if (state->unread_files > LISTED_UNREAD_FILES)
		WARN(&naming->recording->warnings, more_files_unread,
		     FIGURE(count, state->unread_files - LISTED_UNREAD_FILES),
		     FIGURE(replaced, state->replaced_files));
}

static void forget(struct naming *naming, const bool *keep)
{
	struct elf_names_state *state = naming_state(naming, &elf_names);

	(void)keep;
	state->locations_checked = 0;
	warn_of_overwritten(naming);
}

static void release(void *state)
{
	map_free(&((struct elf_names_state *)state)->unnamed_modules, NULL);
}

const struct name_provider elf_names = {
	.module_kinds = KIND_BIT(MODULE_FILE) | KIND_BIT(MODULE_VDSO) | KIND_BIT(MODULE_KERNEL),
	.state_size = sizeof(struct elf_names_state),
	.find = find,
	.is_slow = is_slow,
	.find_frames = find_frames,
	.catch_up = catch_up,
	.explain = elf_advise,
	.forget = forget,
	.release = release,
};
