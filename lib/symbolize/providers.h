/* Asks the providers of names in turn, for a recorder and a reader alike. */
#pragma once

#include "provider.h"

/* The location's function: the recorded one, or a provider's. False if not even its start is known.
 */
bool providers_find_location(struct naming *naming, uint32_t location, struct symbol *found);

bool providers_are_slow_at(struct naming *naming, uint32_t location);

/*
 * The module of a symbol that was found for an address in `module`. For JIT code, its tag can give
 * another, which holds that code's bytes and lines.
 */
uint32_t providers_module_of(const struct naming *naming, uint32_t module,
			     const struct symbol *found);

/* These four do what struct name_provider says. There is always an outermost frame. */
bool providers_find(struct naming *naming, const struct name_request *request,
		    struct symbol *found);
void providers_find_frames(struct naming *naming, uint32_t module, uint64_t address, bool lines,
			   struct object_frames *frames);
void providers_catch_up(struct naming *naming, bool last, struct late_names sink);
void providers_forget(struct naming *naming, const bool *keep);

void providers_explain(struct naming *naming, const struct name_tally *tally);

void providers_free(struct naming *naming);
