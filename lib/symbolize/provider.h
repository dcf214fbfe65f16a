/* What a source of names implements. providers.c has the table of them. */
#pragma once

#include "object/store.h"

/* What all providers share, while one recording is made or read. Zeroed but for the first three. */
struct naming {
	struct recording *recording;
	struct object_store *store;
	bool is_live;	   /* the code runs here and now */
	struct map states; /* by provider */
};

struct name_request {
	uint32_t module;
	uint64_t address; /* as in the module's locations, and inside the instruction or variable */
	bool is_shown;	  /* the address is in the terms of the result instead */
	bool is_data;
	uint32_t location; /* or 0 */
};

/* Takes names that come after they were asked for. */
struct late_names {
	void (*take)(void *context, uint32_t location, const struct symbol *symbol);
	void *context;
};

/* A module's locations of code, in a recording that is read. */
struct name_tally {
	uint32_t module;
	size_t named, unnamed;
	bool lines_were_asked;
};

#define KIND_BIT(module_kind) (1U << (module_kind))

/* Any function may be NULL. */
struct name_provider {
	uint32_t module_kinds; /* a KIND_BIT() for each that it is asked about */
	size_t state_size;

	/*
	 * The function or variable there; false leaves it to the next provider. Its address is in
	 * the terms of the request, or an ELF address if that is a file offset.
	 */
	bool (*find)(struct naming *naming, const struct name_request *request,
		     struct symbol *found);

	/* Whether `find` would take long, and a reader who has the file could do it as well. */
	bool (*is_slow)(struct naming *naming, const struct name_request *request);

	/*
	 * As object_find_frames(), for an address in the terms of `find`'s results; false leaves it
	 * to the next provider. Only for a recording that is read.
	 */
	bool (*find_frames)(struct naming *naming, uint32_t module, uint64_t address, bool lines,
			    struct object_frames *frames);

	/* While recording, after each round of requests. With `last`, warns of what is unnamed. */
	void (*catch_up)(struct naming *naming, bool last, struct late_names sink);

	/* For a reader: warns of missing names or lines. False leaves it to the next provider. */
	bool (*explain)(struct naming *naming, const struct name_tally *tally);

	/* Just before recording_forget() voids all locations, and the modules without `keep`. */
	void (*forget)(struct naming *naming, const bool *keep);

	/* Frees what the state holds. */
	void (*release)(void *state);
};

/* The provider's own `state_size` bytes, zeroed at first. They never move. */
static inline void *naming_state(struct naming *naming, const struct name_provider *provider)
{
	void *state = map_get_pointer(&naming->states, (uintptr_t)provider);

	if (!state) {
		state = must_calloc(1, provider->state_size);
		map_set_pointer(&naming->states, (uintptr_t)provider, state);
	}
	return state;
}

/*
 * The run of a module that perf recorded, or NULL. Such a run holds no names, so /proc and /tmp
 * are asked. Our own holds all that they knew, and must read the same anywhere.
 */
static inline const struct run *naming_perf_run(const struct naming *naming, uint32_t module)
{
	return recording_unnamed_run(naming->recording,
				     recording_module(naming->recording, module));
}
