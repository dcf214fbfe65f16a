#include "providers.h"

#include "elf/elf_names.h"
#include "jit/jit_names.h"
#include "kernel/kernel_names.h"
#include "kernel/vectors_names.h"
#include "script_names.h"

/* The first that knows an answer gives it. */
static const struct name_provider *const providers[] = {
	&elf_names, &kernel_names, &vectors_names, &jit_names, &script_names,
};

static bool serves(const struct name_provider *provider, const struct naming *naming,
		   uint32_t module)
{
	return provider->module_kinds & KIND_BIT(recording_module(naming->recording, module)->kind);
}

bool providers_find(struct naming *naming, const struct name_request *request, struct symbol *found)
{
	for (size_t i = 0; i < COUNT_OF(providers); i++)
		if (providers[i]->find && serves(providers[i], naming, request->module) &&
		    providers[i]->find(naming, request, found))
			return true;
	return false;
}

static struct name_request request_for(const struct naming *naming, uint32_t location)
{
	struct location place = *recording_location(naming->recording, location);

	return (struct name_request){.module = place.module,
				     .address = location_lookup_address(&place),
				     .is_data = place.kind == LOCATION_DATA,
				     .location = location};
}

bool providers_are_slow_at(struct naming *naming, uint32_t location)
{
	struct name_request request = request_for(naming, location);

	for (size_t i = 0; i < COUNT_OF(providers); i++)
		if (providers[i]->is_slow && serves(providers[i], naming, request.module) &&
		    providers[i]->is_slow(naming, &request))
			return true;
	return false;
}

bool providers_find_location(struct naming *naming, uint32_t location, struct symbol *found)
{
	struct location place = *recording_location(naming->recording, location);
	struct function recorded = *recording_function(naming->recording, place.function);
	struct name_request request = request_for(naming, location);

	if (!recorded.name && providers_find(naming, &request, found) &&
	    (found->name || !place.function))
		return true;
	*found = (struct symbol){.address = recorded.address,
				 .size = recorded.size,
				 .name = recorded.name,
				 .tag = recorded.module,
				 .is_thumb = recorded.is_thumb};
	return place.function;
}

uint32_t providers_module_of(const struct naming *naming, uint32_t module,
			     const struct symbol *found)
{
	bool is_jit = recording_module(naming->recording, module)->kind == MODULE_JIT;

	return is_jit && found->tag ? found->tag : module;
}

void providers_find_frames(struct naming *naming, uint32_t module, uint64_t address, bool lines,
			   struct object_frames *frames)
{
	for (size_t i = 0; i < COUNT_OF(providers); i++)
		if (providers[i]->find_frames && serves(providers[i], naming, module) &&
		    providers[i]->find_frames(naming, module, address, lines, frames))
			return;
	frames->count = 0;
	array_extend(frames, 1);
}

void providers_catch_up(struct naming *naming, bool last, struct late_names sink)
{
	for (size_t i = 0; i < COUNT_OF(providers); i++)
		if (providers[i]->catch_up)
			providers[i]->catch_up(naming, last, sink);
}

void providers_forget(struct naming *naming, const bool *keep)
{
	for (size_t i = 0; i < COUNT_OF(providers); i++)
		if (providers[i]->forget)
			providers[i]->forget(naming, keep);
}

void providers_explain(struct naming *naming, const struct name_tally *tally)
{
	for (size_t i = 0; i < COUNT_OF(providers); i++)
		if (providers[i]->explain && serves(providers[i], naming, tally->module) &&
		    providers[i]->explain(naming, tally))
			return;
}

void providers_free(struct naming *naming)
{
	for (size_t i = 0; i < COUNT_OF(providers); i++) {
		void *state = map_get_pointer(&naming->states, (uintptr_t)providers[i]);

		if (state && providers[i]->release)
			providers[i]->release(state);
	}
	map_free(&naming->states, free);
}
