/*
 * Usage: check-edges RECORDING [SYSROOT]...
 * Checks every edge of every user chain against the call before its return address, and lists the
 * false ones and the places where chains are cut. "end" is an enum stack_end. Exits 1 if an edge
 * is false.
 */
#include <err.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "edge.h"
#include "pipeline/read.h"

#define LISTED 8

struct tallied {
	uint64_t key, samples;
};

struct tallies {
	ARRAY(struct tallied) list;
	struct map numbers; /* by key: the index + 1 */
};

struct judge {
	struct recording *recording;
	struct object_store *store;
	struct map verdicts; /* by caller and callee: the verdict + 1 */
	uint64_t edges[EDGE_VERDICT_COUNT];
	uint64_t samples, by_end[STACK_END_COUNT];
	double weight, whole_weight;
	struct tallies false_edges, cuts;
};

static void count(struct tallies *tallies, uint64_t key)
{
	if (!map_get(&tallies->numbers, key)) {
		array_push(&tallies->list, (struct tallied){.key = key});
		map_set(&tallies->numbers, key, tallies->list.count);
	}
	tallies->list.items[map_get(&tallies->numbers, key) - 1].samples++;
}

static void judge_edge(struct judge *judge, uint32_t caller_id, uint32_t callee_id)
{
	const struct location *caller = recording_location(judge->recording, caller_id);
	const struct location *callee = recording_location(judge->recording, callee_id);
	uint64_t key = key_pair(caller_id, callee_id);

	if (caller->kind != LOCATION_RETURN || !caller->module || !callee->module ||
	    module_is_kernel(recording_module(judge->recording, caller->module)))
		return;
	if (!map_get(&judge->verdicts, key)) {
		enum edge_verdict verdict = edge_judge(judge->store, caller, callee);

		map_set(&judge->verdicts, key, verdict + 1);
		judge->edges[verdict]++;
	}
	if (map_get(&judge->verdicts, key) == EDGE_FALSE + 1)
		count(&judge->false_edges, key);
}

/* A 32-bit ARM kernel cuts its own part of a chain, in its assembly. */
static bool has_whole_user_part(enum stack_end end)
{
	return end == STACK_COMPLETE || end == STACK_KERNEL_CUT;
}

static struct error *take(void *context, const struct sample *sample)
{
	struct judge *judge = context;
	const struct stack_node *node = recording_stack(judge->recording, sample->stack);

	while (!stack_is_empty(node->caller)) {
		const struct stack_node *outer = recording_stack(judge->recording, node->caller);

		judge_edge(judge, outer->location, node->location);
		node = outer;
	}
	judge->samples++;
	judge->weight += node->caller == STACK_NO_USER_PART ? 0 : (double)sample->period;
	judge->whole_weight += has_whole_user_part(node->caller) ? (double)sample->period : 0;
	judge->by_end[node->caller]++;
	if (stack_end_is_truncated(node->caller) && node->caller != STACK_KERNEL_CUT)
		count(&judge->cuts, key_pair(node->caller, node->location));
	return NULL;
}

static void print_location(const struct judge *judge, uint32_t id)
{
	const struct location *location = recording_location(judge->recording, id);
	struct object *object = object_store_get(judge->store, location->module);
	const struct symbol *function =
		object ? object_find_function(object, location_lookup_address(location)) : NULL;

	printf(" %s:%#" PRIx64, recording_module(judge->recording, location->module)->name,
	       location->address);
	if (function)
		printf(" (%s+%#" PRIx64 ")", function->name ? function->name : "",
		       location->address - function->address);
}

static int most_first(const void *left, const void *right)
{
	return COMPARE(((const struct tallied *)right)->samples,
		       ((const struct tallied *)left)->samples);
}

/* Frees the tallies. */
static void print_worst(const struct judge *judge, struct tallies *tallies, bool are_edges)
{
	array_sort(&tallies->list, most_first);
	for (size_t i = 0; i < MIN(tallies->list.count, LISTED); i++) {
		struct tallied tallied = tallies->list.items[i];

		printf("  %s x%" PRIu64 ":", are_edges ? "false" : "cut", tallied.samples);
		if (are_edges)
			print_location(judge, tallied.key >> 32);
		else
			printf(" end %u", (unsigned)(tallied.key >> 32));
		printf(are_edges ? " calls" : " at");
		print_location(judge, (uint32_t)tallied.key);
		putchar('\n');
	}
	array_free(&tallies->list);
	map_free(&tallies->numbers, NULL);
}

/*
 * The last line's share leaves out the samples that have no user stack. It is by count or by
 * weight, whichever is lower: the one is harder on start-up, and the other on samples that stand
 * for several.
 */
static void print_totals(const struct judge *judge)
{
	const uint64_t *by_end = judge->by_end, *edges = judge->edges;
	uint64_t judged = judge->samples - by_end[STACK_NO_USER_PART];

	for (unsigned end = 0; end < STACK_END_COUNT; end++)
		if (by_end[end] && end != STACK_COMPLETE)
			printf("end %u: %" PRIu64 "\n", end, by_end[end]);
	printf("%.1f%% whole of %" PRIu64 " stacks; edges: %" PRIu64 " proved, %" PRIu64
	       " undecided, %" PRIu64 " false\n",
	       judged ? floor(1000 *
			      fmin((double)(by_end[STACK_COMPLETE] + by_end[STACK_KERNEL_CUT]) /
					   (double)judged,
				   judge->whole_weight / judge->weight)) /
				10
		      : 0,
	       judged, edges[EDGE_PROVED], edges[EDGE_UNDECIDED], edges[EDGE_FALSE]);
}

int main(int argc, char **argv)
{
	if (argc < 2)
		errx(2, "usage: check-edges RECORDING [SYSROOT]...");

	struct search_paths paths = {.sysroots = {(const char **)argv + 2, argc - 2, 0}};
	AUTO(recording) *recording = recording_create();
	AUTO(object_store) *store = object_store_create(recording, &paths);
	struct judge judge = {.recording = recording, .store = store};
	struct error *error = pipeline_read(argv[1], recording, store,
					    (struct sample_sink){.take = take, .context = &judge});

	if (error)
		errx(2, "%s", error->message);
	print_worst(&judge, &judge.false_edges, true);
	print_worst(&judge, &judge.cuts, false);
	print_totals(&judge);
	map_free(&judge.verdicts, NULL);
	return judge.edges[EDGE_FALSE] > 0;
}
