/*
 * make-timeline cpu-clock|wall-clock HZ SEED <SCRIPT >RECORDING: a run whose every moment is known.
 * A line of the script is "TID NAME FROM TO TURN DEED...", with times in milliseconds. The thread
 * takes turns of random length, TURN on average, each at one of the deeds: running in a stack such
 * as "main>parse", being blocked there as "main>flush@fsync", or wanting a CPU as "main>parse@".
 * The stack "?" is one that was not seen.
 */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/parse.h"
#include "format/data.h"

#define START (100 * NS_PER_S)
#define PID 100
#define FUNCTION_SIZE 0x100

struct made_run {
	struct recording *recording;
	uint32_t module;
	bool has_states;
	uint64_t period;
	unsigned short seed[3];
	struct map addresses;
	ARRAY(struct sample) samples;
};

static void must_succeed(const struct error *error)
{
	if (!error)
		return;
	fprintf(stderr, "make-timeline: %s\n", error->message);
	exit(1);
}

static uint32_t add_stack(struct made_run *run, const char *deed)
{
	uint32_t stack = STACK_COMPLETE;

	if (*deed == '?')
		return recording_add_stack(run->recording, STACK_UNSEEN, 0);
	for (; *deed && *deed != '@'; deed += *deed == '>') {
		AUTO_FREE char *name = must_strndup(deed, strcspn(deed, ">@"));
		uint64_t key = hash_bytes(name, strlen(name), 0);
		uint64_t address =
			map_get(&run->addresses, key) ?: (run->addresses.count + 1) * FUNCTION_SIZE;
		uint32_t function = recording_add_function(
			run->recording, &(struct function){run->module, .address = address,
							   .size = FUNCTION_SIZE, .name = name});

		map_set(&run->addresses, key, address);
		deed += strlen(name);

		uint32_t location =
			recording_add_location(run->recording, run->module, address + 8,
					       *deed == '>' ? LOCATION_RETURN : LOCATION_PC);

		recording_location(run->recording, location)->function = function;
		stack = recording_add_stack(run->recording, stack, location);
	}
	return stack;
}

static void add_turn(struct made_run *run, uint32_t thread, const char *deed, uint64_t from,
		     uint64_t to)
{
	const char *wait = strchr(deed, '@');
	struct sample sample = {.thread = thread, .stack = add_stack(run, deed)};

	if (wait && run->has_states) {
		sample.time = START + to;
		sample.period = to - from;
		sample.state = wait[1] ? STATE_BLOCKED : STATE_RUNNABLE;
		if (wait[1])
			sample.wait = recording_add_wait(run->recording,
							 &(struct wait){.what = wait + 1});
		array_push(&run->samples, sample);
	}
	sample.period = run->period;
	sample.state = run->has_states ? STATE_RUNNING : STATE_NONE;
	for (; !wait && from < to; from += run->period) {
		sample.time = START + from + (run->has_states ? run->period : run->period / 2);
		array_push(&run->samples, sample);
	}
}

/* To a whole number of periods. */
static uint64_t as_time(const struct made_run *run, double ms)
{
	return (uint64_t)llround(ms * NS_PER_MS / (double)run->period) * run->period;
}

static void add_line(struct made_run *run, const struct string_list *words)
{
	const char **word = words->items;
	uint32_t thread =
		recording_add_thread(run->recording, PID, strtoul(word[0], NULL, 10), word[1]);
	uint64_t from = as_time(run, strtod(word[2], NULL)),
		 to = as_time(run, strtod(word[3], NULL));
	size_t deeds = words->count - 5;

	run->recording->runs.items->duration_ns = MAX(run->recording->runs.items->duration_ns, to);
	while (from < to) {
		uint64_t turn = as_time(run, -strtod(word[4], NULL) * log(1 - erand48(run->seed)));
		uint64_t end = deeds == 1 ? to : MIN(from + MAX(turn, run->period), to);

		add_turn(run, thread, word[5 + (size_t)(erand48(run->seed) * (double)deeds)], from,
			 end);
		from = end;
	}
}

static int compare_times(const void *left, const void *right)
{
	const struct sample *a = left, *b = right;

	return COMPARE(a->time, b->time) ?: COMPARE(a->thread, b->thread);
}

static void write_run(struct made_run *run)
{
	AUTO_BUFFER struct buffer file = {0};
	AUTO(data_writer) *writer = NULL;

	array_sort(&run->samples, compare_times);
	must_succeed(data_start_file(&file, 0));
	must_succeed(data_writer_create(run->recording, &writer));
	must_succeed(data_writer_start_segment(writer, 0, &file));
	array_for_each(sample, &run->samples) {
		data_writer_add_sample(writer, sample);
		if (data_writer_pending(writer) > 1U << 20)
			must_succeed(data_writer_flush(writer, &file));
	}
	must_succeed(data_writer_flush(writer, &file));
	must_succeed(data_writer_end_file(writer, &file));
	fwrite(file.bytes, 1, file.size, stdout);
}

int main(int argc, char **argv)
{
	if (argc != 4)
		return 2;

	AUTO(recording) *recording = recording_create();
	struct made_run run = {
		recording, .has_states = !strcmp(argv[1], WALL_CLOCK),
		.period = NS_PER_S / strtoul(argv[2], NULL, 10),
		.seed = {1, strtoul(argv[3], NULL, 10), strtoul(argv[3], NULL, 10) * 40503}};
	AUTO_FREE char *line = NULL;
	size_t size = 0;
	uint32_t event;

	recording_add_run(recording, &(struct run){.command = "app",
						   .arch = ARCH_ARM,
						   .call_graph = CALL_GRAPH_AUTO,
						   .start_time = START});
	recording_add_events(recording,
			     &(struct event){argv[1], .counts_ns = true,
					     .has_states = run.has_states, .period = run.period},
			     1, &event);
	run.module = recording_add_module(
		recording,
		&(struct module){.kind = MODULE_FILE, .arch = ARCH_ARM, .path = "/none/app"});
	while (getline(&line, &size, stdin) > 0) {
		AUTO_ARRAY struct string_list words = {0};
		struct arena arena = {0};

		parse_words(line, " \n", &arena, &words);
		if (words.count < 6)
			must_succeed(error_new("too few words in: %s", line));
		add_line(&run, &words);
		arena_free(&arena);
	}
	write_run(&run);
	array_free(&run.samples);
	map_free(&run.addresses, NULL);
	return 0;
}
