#include "jit_names.h"

#include "base/clock.h"
#include "jit_watch.h"

struct jit_process {
	struct jit_watch watch;
	struct jit_queries queries;
	struct jit_queries stretches; /* for a reader: each answer holds up to the next address */
	bool has_new_queries;
	/* The map's length in the last two rounds. Samples come late, so the earlier one counts. */
	uint32_t earlier_count, last_count;
};

struct jit_names_state {
	int64_t started; /* in seconds since 1970 */
	ARRAY(struct jit_process *) processes;
	struct map by_module;
};

static int compare_addresses(const void *left, const void *right)
{
	return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* The answer can change only where an entry starts or ends. */
static void cut_into_stretches(const struct jit_map *map, struct jit_queries *stretches)
{
	AUTO_ARRAY ARRAY(uint64_t) cuts = {0};

	for (size_t i = 0; i <= map->entries.count; i++) {
		const struct symbol *entry =
			i < map->entries.count ? &map->entries.items[i] : &map->unfinished;

		array_push(&cuts, entry->address);
		array_push(&cuts, entry->address + entry->size);
	}
	array_sort(&cuts, compare_addresses);
	array_for_each(cut, &cuts)
		if (!stretches->count || array_last(stretches)->address != *cut)
			array_push(stretches, (struct jit_query){.address = *cut});
}

void jit_names_start(struct naming *naming)
{
	struct jit_names_state *state = naming_state(naming, &jit_names);

	state->started = (int64_t)(clock_ns(CLOCK_REALTIME) / NS_PER_S);
}

static struct jit_process *process_of(struct naming *naming, uint32_t module)
{
	struct jit_names_state *state = naming_state(naming, &jit_names);
	struct jit_process *jit = map_get_pointer(&state->by_module, module);
	uint32_t pid = recording_module(naming->recording, module)->pid;

	if (jit)
		return jit;
	jit = NEW(struct jit_process);
	array_push(&state->processes, jit);
	map_set_pointer(&state->by_module, module, jit);
	if (!naming->is_live) {
		jit_watch_start_past(&jit->watch, pid);
		jit_watch_poll(&jit->watch, true);
		cut_into_stretches(&jit->watch.map, &jit->stretches);
		jit_map_answer(&jit->watch.map, &jit->stretches);
		return jit;
	}
	jit_watch_start(&jit->watch, pid, state->started);
	jit_watch_poll(&jit->watch, false);
	/* What a process replaced before we attached to it is in none of our samples. */
	if (jit->watch.born < state->started - 1)
		jit->earlier_count = jit->last_count = (uint32_t)jit->watch.map.entries.count;
	return jit;
}

void jit_names_watch(struct naming *naming, uint32_t module)
{
	process_of(naming, module);
}

static bool find(struct naming *naming, const struct name_request *request, struct symbol *found)
{
	if (request->is_data || (!naming->is_live && !naming_perf_run(naming, request->module)))
		return false;

	struct jit_process *jit = process_of(naming, request->module);
	size_t after = jit_queries_first_from(&jit->stretches, request->address + 1);
	struct jit_query query = after ? jit->stretches.items[after - 1] : (struct jit_query){0};

	query.address = request->address;
	query.location = request->location;
	query.since = jit->earlier_count;
	array_push(&jit->queries, query);
	jit->has_new_queries = true;
	*found = query.answer;
	return query.answer.name;
}

static void catch_up(struct naming *naming, bool last, struct late_names sink)
{
	struct jit_names_state *state = naming_state(naming, &jit_names);

	array_for_each(process, &state->processes) {
		struct jit_process *jit = *process;
		bool has_grown = jit_watch_poll(&jit->watch, last);

		if (jit->queries.count && (has_grown || jit->has_new_queries)) {
			jit_map_answer(&jit->watch.map, &jit->queries);
			array_for_each(query, &jit->queries)
				if (query->answer.name)
					sink.take(sink.context, query->location, &query->answer);
		}
		jit->has_new_queries = false;
		jit->earlier_count = jit->last_count;
		jit->last_count = (uint32_t)jit->watch.map.entries.count;
		if (last)
			jit_watch_explain(&jit->watch, &jit->queries, &naming->recording->warnings);
	}
}

static bool explain(struct naming *naming, const struct name_tally *tally)
{
	struct jit_names_state *state = naming_state(naming, &jit_names);
	const struct jit_process *jit = map_get_pointer(&state->by_module, tally->module);
	struct warnings *warnings = &naming->recording->warnings;
	uint32_t pid = recording_module(naming->recording, tally->module)->pid;

	if (jit)
		jit_watch_explain(&jit->watch, &jit->queries, warnings);
	array_for_each(warning, warnings)
		if (warning->kind == KIND_OF_WARNING(jit_map_refused) &&
		    warning_figure(warning, "pid").number == pid)
			return true;
	/* Every JIT compiler has a few stubs that it does not list. */
	if (tally->unnamed > tally->named)
		WARN(warnings, jit_unlisted, FIGURE(pid, pid));
	return true;
}

static void destroy_process(struct jit_process *jit)
{
	jit_watch_free(&jit->watch);
	array_free(&jit->queries);
	array_free(&jit->stretches);
	free(jit);
}

static void forget(struct naming *naming, const bool *keep)
{
	struct jit_names_state *state = naming_state(naming, &jit_names);

	state->processes.count = 0;
	for (uint32_t id = 0; id < naming->recording->modules.count; id++) {
		struct jit_process *jit = map_get_pointer(&state->by_module, id);

		if (jit && keep[id]) {
			jit->queries.count = 0;
			array_push(&state->processes, jit);
		} else if (jit) {
			destroy_process(jit);
			map_set(&state->by_module, id, 0);
		}
	}
}

static void release(void *pointer)
{
	struct jit_names_state *state = pointer;

	array_for_each(process, &state->processes)
		destroy_process(*process);
	array_free(&state->processes);
	map_free(&state->by_module, NULL);
}

const struct name_provider jit_names = {
	.module_kinds = KIND_BIT(MODULE_JIT),
	.state_size = sizeof(struct jit_names_state),
	.find = find,
	.catch_up = catch_up,
	.explain = explain,
	.forget = forget,
	.release = release,
};
