/* Decides once for each thread, module, function and stack whether the filter keeps it. */
#include <string.h>

#include "name_list.h"
#include "profile/filter.h"

enum {
	MATCH_KNOWN = 1,
	MATCH_FOCUS = 2,
	MATCH_IGNORE = 4
};

/* Each array is by id, and NULL if the filter does not ask. */
struct selection {
	const struct filter *filter;
	struct profile *profile;
	bool *threads, *modules, *locations;
	uint8_t *stack_matches;
	bool *named_patterns; /* by index: it is the name of a function */
	bool has_focus;
};

static bool is_named(const char *actual, const char *name)
{
	return actual && !strcmp(actual, name);
}

static bool mark_threads(void *context, const char *name)
{
	struct selection *selection = context;
	const struct recording *recording = selection->profile->recording;
	bool found = false;

	for (uint32_t id = 0; id < recording->threads.count; id++)
		if (is_named(recording_thread(recording, id)->comm, name))
			found = selection->threads[id] = true;
	return found;
}

static bool mark_modules(void *context, const char *name)
{
	struct selection *selection = context;
	const struct recording *recording = selection->profile->recording;
	bool is_perfs_kernel = is_named("[kernel.kallsyms]", name), found = false;

	for (uint32_t id = 0; id < recording->modules.count; id++) {
		const struct module *module = recording_module(recording, id);

		if (is_named(module->name, name) || is_named(module->path, name) ||
		    (is_perfs_kernel && module->kind == MODULE_KERNEL))
			found = selection->modules[id] = true;
	}
	return found;
}

/* `answers` remembers them: 1 for no, 2 for yes. */
static bool is_called(const struct source_function *function, const char *name, struct map *answers)
{
	if (!map_get(answers, (uintptr_t)function))
		map_set(answers, (uintptr_t)function,
			1 + source_function_is_called(function, name));
	return map_get(answers, (uintptr_t)function) == 2;
}

static bool has_function(const struct profile *profile, uint32_t location, const char *name,
			 struct map *answers)
{
	const uint32_t *ids;

	for (size_t i = source_functions_at(profile->functions, location, &ids); i--;)
		if (is_called(source_function(profile->functions, ids[i]), name, answers))
			return true;
	return is_called(profile_shown_symbol(profile, location), name, answers);
}

static bool mark_locations(void *context, const char *name)
{
	struct selection *selection = context;
	const struct recording *recording = selection->profile->recording;
	struct map answers = {0};
	bool found = false;

	for (uint32_t id = 0; id < recording->locations.count; id++) {
		if (recording_location(recording, id)->kind != LOCATION_PC)
			continue;
		const struct symbol_info *symbol = profile_symbol(selection->profile, id);

		if (is_named(symbol->mangled, name) ||
		    has_function(selection->profile, id, name, &answers))
			found = selection->locations[id] = true;
	}
	map_free(&answers, NULL);
	return found;
}

static void mark_named(struct selection *selection, const struct string_list *names,
		       name_marker *mark, size_t count, bool **marks)
{
	if (!names->count)
		return;
	*marks = must_calloc(count, sizeof(**marks));
	free(name_list_mark(names, mark, selection));
}

static uint8_t match_name(const struct filter *filter, const char *name, bool is_truncation)
{
	uint8_t matches = MATCH_KNOWN;

	array_for_each(pattern, &filter->patterns)
		if ((!is_truncation || (*pattern)->names_truncation) && !(*pattern)->fault &&
		    !regexec(&(*pattern)->regex, name, 0, NULL, 0))
			matches |= (*pattern)->drops ? MATCH_IGNORE : MATCH_FOCUS;
	return matches;
}

/* `by_name` remembers the answers: equal names are equal pointers. */
static uint8_t match_pooled(const struct filter *filter, struct map *by_name, const char *name)
{
	uint8_t matches = map_get(by_name, (uintptr_t)name);

	if (!matches) {
		matches = match_name(filter, name, false);
		map_set(by_name, (uintptr_t)name, matches);
	}
	return matches;
}

/* A label that is copied from a view means itself, whatever it would mean as an expression. */
static uint8_t match_function(struct selection *selection, struct map *by_name,
			      const struct source_function *function)
{
	const struct filter *filter = selection->filter;
	uint8_t matches = map_get(by_name, (uintptr_t)function);

	if (matches)
		return matches;
	matches = match_pooled(filter, by_name, function->label);
	for (size_t i = 0; i < filter->patterns.count; i++) {
		const struct pattern *pattern = filter->patterns.items[i];

		if (source_function_is_called(function, pattern->text)) {
			matches |= pattern->drops ? MATCH_IGNORE : MATCH_FOCUS;
			selection->named_patterns[i] = true;
		}
	}
	map_set(by_name, (uintptr_t)function, matches);
	return matches;
}

static uint8_t match_location(struct selection *selection, struct map *by_name, uint32_t location)
{
	const struct source_frame *frames;
	size_t count = symbolizer_frames(selection->profile->symbolizer, location, false, &frames);
	uint8_t matches = match_pooled(selection->filter, by_name,
				       profile_symbol(selection->profile, location)->name);

	for (size_t i = 0; i < count; i++)
		matches |= match_pooled(selection->filter, by_name, frames[i].function) |
			   match_function(selection, by_name,
					  profile_function(selection->profile, location, i));
	return matches | match_function(selection, by_name,
					profile_shown_symbol(selection->profile, location));
}

/* A caller's id is below its callee's, so one pass carries each match down the stacks. */
static void match_stacks(struct selection *selection)
{
	const struct recording *recording = selection->profile->recording;
	uint8_t *matches = must_calloc(MAX(recording->stacks.count, STACK_END_COUNT), 1);
	AUTO_FREE uint8_t *by_location = must_calloc(recording->locations.count, 1);
	struct map by_name = {0};

	for (uint32_t end = 0; end < STACK_END_COUNT; end++)
		if (stack_end_is_truncated(end))
			matches[end] = match_name(selection->filter, TRUNCATED_FRAME, true);
	for (uint32_t id = STACK_END_COUNT; id < recording->stacks.count; id++) {
		const struct stack_node *node = recording_stack(recording, id);

		if (!by_location[node->location])
			by_location[node->location] =
				match_location(selection, &by_name, node->location);
		matches[id] = matches[node->caller] | by_location[node->location];
	}
	map_free(&by_name, NULL);
	selection->stack_matches = matches;
}

struct selection *selection_create(const struct filter *filter, struct profile *profile)
{
	const struct recording *recording = profile->recording;
	struct selection *selection = NEW(struct selection);

	selection->filter = filter;
	selection->profile = profile;
	selection->named_patterns = must_calloc(filter->patterns.count + 1, sizeof(bool));
	mark_named(selection, &filter->comms, mark_threads, recording->threads.count,
		   &selection->threads);
	mark_named(selection, &filter->modules, mark_modules, recording->modules.count,
		   &selection->modules);
	mark_named(selection, &filter->symbols, mark_locations, recording->locations.count,
		   &selection->locations);
	array_for_each(pattern, &filter->patterns)
		selection->has_focus |= !(*pattern)->drops;
	if (filter->patterns.count)
		match_stacks(selection);
	return selection;
}

static bool knows_states(const struct recording *recording)
{
	array_for_each(event, &recording->events)
		if (event->has_states)
			return true;
	return false;
}

struct error *selection_check(const struct selection *selection)
{
	if (selection->filter->states && !knows_states(selection->profile->recording))
		return error_new(
			"--state: only the event wall-clock has states; record with --wall");
	for (size_t i = 0; i < selection->filter->patterns.count; i++) {
		const struct pattern *pattern = selection->filter->patterns.items[i];

		if (pattern->fault && !selection->named_patterns[i])
			return error_new("%s: '%s' is no function's name, and is not an extended "
					 "regular expression: %s; put \\ before a character that "
					 "is meant as it stands",
					 pattern->drops ? "--ignore" : "--focus", pattern->text,
					 pattern->fault);
	}
	return NULL;
}

static bool allows(const struct id_list *ids, uint32_t id)
{
	return !ids->count || id_list_has(ids, id);
}

static bool is_marked(const bool *marks, uint32_t id)
{
	return !marks || marks[id];
}

bool selection_keeps(const struct selection *selection, uint32_t thread, uint32_t cpu,
		     uint32_t stack, enum thread_state state)
{
	const struct filter *filter = selection->filter;
	const struct recording *recording = selection->profile->recording;
	const struct thread *ids = recording_thread(recording, thread);
	uint32_t pc = recording_stack(recording, stack)->location;
	uint8_t matches = selection->stack_matches ? selection->stack_matches[stack] : 0;

	return (!filter->states || (filter->states & 1U << state)) &&
	       allows(&filter->pids, ids->pid) && allows(&filter->tids, ids->tid) &&
	       allows(&filter->cpus, cpu) && is_marked(selection->threads, thread) &&
	       is_marked(selection->locations, pc) &&
	       is_marked(selection->modules, recording_location(recording, pc)->module) &&
	       !(matches & MATCH_IGNORE) && (!selection->has_focus || (matches & MATCH_FOCUS));
}

void selection_destroy(struct selection *selection)
{
	free(selection->threads);
	free(selection->modules);
	free(selection->locations);
	free(selection->stack_matches);
	free(selection->named_patterns);
	free(selection);
}
