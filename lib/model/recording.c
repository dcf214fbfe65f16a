#include "model/recording.h"

#include <string.h>

#include "model/redaction.h"
#include "module_table.h"

static void start_stacks(struct recording *recording)
{
	recording_add_thread(recording, UINT32_MAX, UINT32_MAX, NULL);
	intern(&recording->waits, &(struct wait){0});
	/* These hold the ids of the empty stacks, under keys that no real stack has. */
	for (uint32_t end = 0; end < STACK_END_COUNT; end++)
		recording_add_stack(recording, UINT32_MAX - end, 0);
}

static void start_locations(struct recording *recording)
{
	recording_add_function(recording, &(struct function){0});
	recording_add_location(recording, 0, 0, LOCATION_PC);
}

struct recording *recording_create(void)
{
	struct recording *recording = NEW(struct recording);

	recording->functions = INTERN_TABLE(sizeof(struct function), sizeof(struct function));
	recording->locations =
		INTERN_TABLE(offsetof(struct location, function), sizeof(struct location));
	recording->stacks = INTERN_TABLE(sizeof(struct stack_node), sizeof(struct stack_node));
	recording->threads = INTERN_TABLE(sizeof(struct thread), sizeof(struct thread));
	recording->waits = INTERN_TABLE(sizeof(struct wait), sizeof(struct wait));

	recording_add_module(recording, &(struct module){.kind = MODULE_UNKNOWN});
	start_locations(recording);
	start_stacks(recording);
	return recording;
}

void recording_forget_stacks(struct recording *recording)
{
	intern_free(&recording->stacks);
	intern_free(&recording->threads);
	intern_free(&recording->waits);
	start_stacks(recording);
}

void recording_forget(struct recording *recording, const bool *keep)
{
	struct string_pool old = recording->strings;

	recording->strings = (struct string_pool){0};
	module_table_forget(recording, keep);
	string_pool_free(&old);
	intern_free(&recording->functions);
	intern_free(&recording->locations);
	start_locations(recording);
	recording_forget_stacks(recording);
}

void recording_destroy(struct recording *recording)
{
	array_free(&recording->runs);
	array_free(&recording->events);

	array_free(&recording->task_events);
	module_table_free(recording);
	intern_free(&recording->functions);
	intern_free(&recording->locations);
	intern_free(&recording->stacks);
	intern_free(&recording->threads);
	intern_free(&recording->waits);
	warnings_free(&recording->warnings);
	string_pool_free(&recording->strings);
	string_pool_free(&recording->lasting_strings);
	map_free(&recording->segments_read, NULL);
	free(recording);
}

const char *recording_string(struct recording *recording, const char *text)
{
	return string_pool_add(&recording->strings, text);
}

static const char *lasting_string(struct recording *recording, const char *text)
{
	return string_pool_add(&recording->lasting_strings, text);
}

const char *recording_command(struct recording *recording, const char *command)
{
	if (!command)
		return NULL;

	AUTO_FREE char *kept = (recording->redacts ? redact_arguments : redact_secrets)(command);

	return lasting_string(recording, kept);
}

uint32_t recording_add_run(struct recording *recording, const struct run *run)
{
	struct run copy = *run;

	copy.path = lasting_string(recording, run->path);
	copy.command = recording_command(recording, run->command);
	copy.kernel_release = lasting_string(recording, run->kernel_release);
	copy.cpu_name = lasting_string(recording, run->cpu_name);
	recording_set_cpus(recording, &copy, run->cpus, run->cpu_count);
	array_push(&recording->runs, copy);
	return recording->current_run = recording->runs.count - 1;
}

/* The room for a run's CPUs doubles whenever their number is a power of two. */
static void add_cpu(struct recording *recording, struct run *run, struct core_type cpu)
{
	size_t count = run->cpu_count;
	struct core_type *cpus = (struct core_type *)run->cpus;

	if (!(count & (count - 1))) {
		cpus = arena_alloc(&recording->lasting_strings.arena,
				   MAX(2 * count, 1) * sizeof(*cpus));
		for (size_t i = 0; i < count; i++)
			cpus[i] = run->cpus[i];
	}
	cpu.name = lasting_string(recording, cpu.name);
	cpus[run->cpu_count++] = cpu;
	run->cpus = cpus;
}

void recording_set_cpus(struct recording *recording, struct run *run, const struct core_type *cpus,
			size_t count)
{
	run->cpus = NULL;
	run->cpu_count = 0;
	for (size_t i = 0; i < count; i++)
		add_cpu(recording, run, cpus[i]);
}

uint32_t recording_add_function(struct recording *recording, const struct function *function)
{
	struct function key;

	memset(&key, 0, sizeof(key)); /* the padding is part of the key */
	key.module = function->module;
	key.is_thumb = function->is_thumb;
	key.address = function->address;
	key.size = function->size;
	key.name = recording_string(recording, function->name);
	return intern(&recording->functions, &key);
}

uint32_t recording_add_location(struct recording *recording, uint32_t module, uint64_t address,
				enum location_kind kind)
{
	return intern(&recording->locations,
		      &(struct location){.address = address, .module = module, .kind = kind});
}

uint32_t recording_add_stack(struct recording *recording, uint32_t caller, uint32_t location)
{
	struct stack_node node = {caller, location};
	uint64_t next = (uint64_t)caller + 1;

	/* Most nodes directly follow their caller. Those stay out of the hash table and its misses.
	 */
	if (next == recording->stacks.count)
		return intern_append(&recording->stacks, &node);
	if (next < recording->stacks.count &&
	    memcmp(recording_stack(recording, next), &node, sizeof(node)) == 0)
		return next;
	return intern(&recording->stacks, &node);
}

uint32_t recording_add_thread(struct recording *recording, uint32_t pid, uint32_t tid,
			      const char *comm)
{
	return recording_add_thread_copy(recording, &(struct thread){comm, pid, tid, NULL});
}

uint32_t recording_add_thread_copy(struct recording *recording, const struct thread *thread)
{
	return intern(&recording->threads,
		      &(struct thread){
			      recording_string(recording, thread->comm), thread->pid, thread->tid,
			      recording_string(recording,
					       recording->redacts ? NULL : thread->arguments)});
}

static const struct core_type *find_cpu(const struct run *run, uint32_t cpu)
{
	if (cpu < run->cpu_count && run->cpus[cpu].cpu == cpu)
		return &run->cpus[cpu];
	for (size_t i = 0; i < run->cpu_count; i++)
		if (run->cpus[i].cpu == cpu)
			return &run->cpus[i];
	return NULL;
}

void recording_add_core_type(struct recording *recording, uint32_t cpu, const char *name)
{
	struct run *run = &recording->runs.items[recording->current_run];
	struct core_type *known = (struct core_type *)find_cpu(run, cpu);

	if (known)
		known->name = known->name ?: lasting_string(recording, name);
	else
		add_cpu(recording, run, (struct core_type){cpu, .name = name});
}

static bool has_index(const uint32_t *indexes, size_t count, uint32_t index)
{
	while (count--)
		if (indexes[count] == index)
			return true;
	return false;
}

/* Another kernel can lay a tracepoint out otherwise. */
static bool can_share_fields(const struct event *known, const struct event *event)
{
	return !event->fields || known->fields == event->fields;
}

void recording_add_events(struct recording *recording, const struct event *events, size_t count,
			  uint32_t *indexes)
{
	for (size_t i = 0; i < count; i++) {
		struct event event = events[i];
		uint32_t index = 0;

		event.name = lasting_string(recording, event.name);
		event.pmu = lasting_string(recording, event.pmu);
		event.unit = lasting_string(recording, event.unit);
		event.fields = lasting_string(recording, event.fields);
		event.metrics = lasting_string(recording, event.metrics);
		array_for_each(known, &recording->events) {
			if (events_are_alike(known, &event) && known->scope == event.scope &&
			    can_share_fields(known, &event) && !has_index(indexes, i, index))
				break;
			index++;
		}
		if (index < recording->events.count) {
			event_totals_add(&recording->events.items[index].totals, &event.totals);
			recording->events.items[index].imprecise |= event.imprecise;
		} else {
			array_push(&recording->events, event);
		}
		indexes[i] = index;
	}
}

const char *recording_core_type(const struct recording *recording, uint32_t run, uint32_t cpu)
{
	const struct core_type *known = find_cpu(&recording->runs.items[run], cpu);

	return known ? known->name : NULL;
}

bool recording_is_damaged(const struct recording *recording)
{
	array_for_each(run, &recording->runs)
		if (run->damaged)
			return true;
	return false;
}
