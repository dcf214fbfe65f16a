#include "symbolize/namer.h"

#include "base/clock.h"
#include "jit/jit_names.h"
#include "kernel/kernel_names.h"
#include "providers.h"

/* Slow names get one part in so many of the time, so that a long run leaves few for its end. */
#define SLOW_NAMES_SHARE 1000
#define SLOW_NAMES_START (5 * NS_PER_S)

struct namer {
	struct naming naming;
	uint32_t next_location;
	ARRAY(uint32_t) waiting; /* locations that are slow to name */
	uint64_t start_time, slow_ns;
	struct naming_sink sink; /* during namer_run() */
};

struct namer *namer_create_for_reader(struct recording *recording, struct object_store *store)
{
	struct namer *namer = NEW(struct namer);

	namer->naming = (struct naming){.recording = recording, .store = store};
	return namer;
}

struct namer *namer_create(struct recording *recording, struct object_store *store)
{
	struct namer *namer = namer_create_for_reader(recording, store);

	namer->naming.is_live = true;
	namer->next_location = 1;
	namer->start_time = clock_ns(CLOCK_MONOTONIC);
	jit_names_start(&namer->naming);
	return namer;
}

uint32_t namer_kernel_module(struct namer *namer, uint64_t runtime_addr, uint64_t time,
			     uint64_t *address)
{
	return kernel_names_locate(&namer->naming, runtime_addr, time, address);
}

static const char *kernel_function_at(struct namer *namer, uint32_t module, uint64_t address)
{
	struct name_request request = {.module = module, .address = address};
	struct naming *naming = &namer->naming;
	struct symbol symbol;

	/* A recorder opens no vmlinux. */
	return (naming->is_live ? kernel_names.find : providers_find)(naming, &request, &symbol)
		       ? symbol.name
		       : NULL;
}

const char *namer_kernel_function(struct namer *namer, uint32_t location)
{
	const struct location *place = recording_location(namer->naming.recording, location);

	return place->module
		       ? kernel_function_at(namer, place->module, location_lookup_address(place))
		       : NULL;
}

bool namer_may_be_kernel_code(struct namer *namer, uint32_t module, uint64_t address)
{
	return !recording_module(namer->naming.recording, module)->load_address ||
	       kernel_function_at(namer, module, address);
}

void namer_watch_jit(struct namer *namer, uint32_t module, const struct raw_mapping *dump)
{
	jit_names_watch(&namer->naming, module, dump);
}

static void give_name(void *context, uint32_t id, const struct symbol *symbol)
{
	struct namer *namer = context;
	struct location *location = recording_location(namer->naming.recording, id);
	struct function function = {
		.module = providers_module_of(&namer->naming, location->module, symbol),
		.is_thumb = symbol->is_thumb,
		.address = symbol->address,
		.size = symbol->size,
		.name = symbol->name,
	};
	uint32_t function_id = recording_add_function(namer->naming.recording, &function);

	if (location->function == function_id)
		return;
	location->function = function_id;
	if (namer->sink.named)
		namer->sink.named(namer->sink.context, id);
}

static void name_location(struct namer *namer, uint32_t id)
{
	struct symbol symbol;

	if (providers_find_location(&namer->naming, id, &symbol))
		give_name(namer, id, &symbol);
}

static void name_waiting(struct namer *namer, bool all)
{
	uint64_t elapsed = clock_ns(CLOCK_MONOTONIC) - namer->start_time;
	uint64_t allowed = (elapsed - MIN(elapsed, SLOW_NAMES_START)) / SLOW_NAMES_SHARE;

	while (namer->waiting.count && (all || namer->slow_ns < allowed)) {
		uint64_t start = clock_ns(CLOCK_THREAD_CPUTIME_ID);

		name_location(namer, namer->waiting.items[--namer->waiting.count]);
		namer->slow_ns += clock_ns(CLOCK_THREAD_CPUTIME_ID) - start;
	}
}

void namer_run(struct namer *namer, enum naming_round round, struct naming_sink sink)
{
	const struct recording *recording = namer->naming.recording;

	namer->sink = sink;
	for (; namer->next_location < recording->locations.count; namer->next_location++) {
		uint32_t id = namer->next_location;
		const struct location *location = recording_location(recording, id);

		/* A function's address could not be stored in the terms of file offsets. */
		if (location->function ||
		    recording_module(recording, location->module)->has_file_offsets)
			continue;
		if (round == NAME_WHAT_IS_QUICK && providers_are_slow_at(&namer->naming, id))
			array_push(&namer->waiting, id);
		else
			name_location(namer, id);
	}
	name_waiting(namer, round != NAME_WHAT_IS_QUICK);
	providers_catch_up(&namer->naming, round == NAME_LAST,
			   (struct late_names){give_name, namer});
}

void namer_forget(struct namer *namer, const bool *keep)
{
	providers_forget(&namer->naming, keep);
	namer->next_location = 1;
}

void namer_destroy(struct namer *namer)
{
	if (!namer)
		return;
	providers_free(&namer->naming);
	array_free(&namer->waiting);
	free(namer);
}
