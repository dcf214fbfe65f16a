#include "following.h"

#include "machine/host.h"

static void follow(struct following following, const struct record *record, uint32_t module,
		   uint64_t bias)
{
	live_reads_follow(following.reads, record, runtimes_open(following.runtimes, module, bias));
	if (following.watch)
		watch_follow(following.watch, record->pid,
			     runtimes_open(following.runtimes, module, bias));
}

void follow_from_mapping(struct following following, const struct record *record)
{
	uint32_t module = record->mapping.module;
	uint64_t bias;

	/* What was there before the run has no time, and may never get a sample. */
	if (!record->time || !record->mapping.executable || !module || module == HOST_NOT_A_FILE ||
	    !runtimes_can_read(following.runtimes, module))
		return;
	if (live_reads_is_following(following.reads, record->pid) &&
	    !runtimes_prefer(following.runtimes, module))
		return;
	if (object_load_bias(object_store_get(following.store, module), &record->mapping, &bias))
		follow(following, record, module, bias);
}

static void follow_preferred(struct following following, const struct record *record,
			     const struct address_space *space, uint32_t module)
{
	struct runtimes *runtimes = following.runtimes;
	const struct mapping *chosen = NULL;

	if (!runtimes_prefer(runtimes, module))
		array_for_each(mapping, space)
			if (mapping->executable && runtimes_prefer(runtimes, mapping->module))
				module = mapping->module;
	array_for_each(mapping, space)
		if (mapping->executable && mapping->module == module)
			chosen = mapping;
	if (chosen)
		follow(following, record, chosen->module, chosen->bias);
}

void follow_from_sample(struct following following, const struct record *record,
			const struct address_space *space)
{
	uint32_t module = runtimes_last_interpreter(following.runtimes);

	if (!module)
		return;
	if (!live_reads_is_following(following.reads, record->pid))
		follow_preferred(following, record, space, module);
	live_reads_note_interpreter_ran(following.reads, record->pid);
}
