#include "flame_graph.h"

#include "lib/output/annotate/source_files.h"
#include "model/script_code.h"
#include "profile/quality.h"

#define MOST_TRACKS 48

/* Past this many rows, time is given up for size, down to that many steps. */
#define MOST_ROWS 100000
#define FEWEST_STEPS 32

#define ROW_TABLE INTERN_TABLE(offsetof(struct flame_row, samples), sizeof(struct flame_row))

/* Adds one side's stacks. */
struct planter {
	struct flame_graph *graph;
	struct profile *profile;
	enum side side;
	uint32_t event;
	const char *renamed_thread, *its_new_name;
	/* Where each stack leads. One that several thread names share has the others in the map. */
	struct planted {
		uint32_t top, node;
	} * by_stack;
	struct map by_top_and_stack;
	ARRAY(uint32_t) pending; /* the stacks not yet in the tree, innermost first */
};

/* Most nodes directly follow their parent, and those stay out of the hash table. */
static uint32_t child_of(struct flame_graph *graph, uint32_t parent, uint32_t frame)
{
	struct flame_node node = {parent, frame};

	if (parent + 1 == graph->nodes.count)
		return intern_append(&graph->nodes, &node);
	if (memcmp(flame_node(graph, parent + 1), &node, sizeof(node)) == 0)
		return parent + 1;
	return intern(&graph->nodes, &node);
}

static uint32_t label_below(struct flame_graph *graph, uint32_t parent, const char *name,
			    enum frame_kind kind)
{
	return child_of(graph, parent, flame_frames_add_label(&graph->frames, name, kind));
}

static uint32_t find_planted(const struct planter *planter, uint32_t top, uint32_t stack)
{
	const struct planted *first = &planter->by_stack[stack];

	if (first->top == top || !first->top)
		return first->node;
	return map_get(&planter->by_top_and_stack, key_pair(top, stack));
}

static void note_planted(struct planter *planter, uint32_t top, uint32_t stack, uint32_t node)
{
	if (planter->by_stack[stack].top)
		map_set(&planter->by_top_and_stack, key_pair(top, stack), node);
	else
		planter->by_stack[stack] = (struct planted){top, node};
}

/* Only the part of the stack that is new to the tree costs time. */
static uint32_t plant_stack(struct planter *planter, uint32_t top, uint32_t stack)
{
	const struct profile *profile = planter->profile;
	struct flame_graph *graph = planter->graph;

	for (; !stack_is_empty(stack) && !find_planted(planter, top, stack);
	     stack = recording_stack(profile->recording, stack)->caller)
		array_push(&planter->pending, stack);

	uint32_t node = stack_is_empty(stack) ? top : find_planted(planter, top, stack);

	if (stack_is_empty(stack) && stack_end_is_truncated(stack))
		node = label_below(graph, top, TRUNCATED_FRAME, FRAME_UNKNOWN);
	while (planter->pending.count) {
		const uint32_t *functions;

		stack = planter->pending.items[--planter->pending.count];

		uint32_t location = recording_stack(profile->recording, stack)->location;

		for (size_t i = source_functions_at(profile->functions, location, &functions); i--;)
			node = child_of(graph, node,
					flame_frames_add_function(&graph->frames, profile,
								  planter->side == SIDE_OLD,
								  functions[i]));
		note_planted(planter, top, stack, node);
	}
	return node;
}

static const char *thread_name(const struct profile *profile, const struct tally *tally)
{
	return recording_thread(profile->recording, tally->thread)->comm ?: "[unknown]";
}

static uint32_t add_line(struct flame_graph *graph, const struct tally *tally, uint32_t node)
{
	uint32_t location =
		location_as_source(graph->profile->recording, profile_pc(graph->profile, tally));
	const struct source_frame *frames;

	symbolizer_frames(graph->profile->symbolizer, location, true, &frames);
	if (!frames->file || !frames->line)
		return 0;

	struct flame_line key = {.file = frames->file,
				 .frame = flame_node(graph, node)->frame,
				 .number = frames->line};
	uint32_t index = intern(&graph->lines, &key);
	struct flame_line *line = intern_item(&graph->lines, index);

	if (!line->weight && graph->options->with_source &&
	    !source_has_sum(graph->profile, location))
		WARN(&graph->profile->recording->warnings, sources_unchecked);
	line->location = location;
	line->weight += tally->weight;
	return index + 1;
}

static void add_row(struct intern_table *rows, const struct flame_row *part)
{
	uint32_t index = intern(rows, part);
	struct flame_row *row = intern_item(rows, index);

	row->samples += part->samples;
	row->weight += part->weight;
}

static void plant(struct planter *planter, bool with_lines)
{
	struct flame_graph *graph = planter->graph;
	struct intern_table *rows = &graph->rows[planter->side];

	planter->by_stack =
		must_calloc(planter->profile->recording->stacks.count, sizeof(*planter->by_stack));
	array_for_each(tally, &planter->profile->tallies) {
		const char *name = thread_name(planter->profile, tally);

		if (tally->event != planter->event)
			continue;
		if (name == planter->renamed_thread)
			name = planter->its_new_name;

		uint32_t top = label_below(graph, 0, name, FRAME_THREAD);
		struct flame_row row = {.node = plant_stack(planter, top, tally->stack),
					.samples = tally->samples,
					.weight = tally->weight};

		row.line = with_lines ? add_line(graph, tally, row.node) : 0;
		if (graph->timeline) {
			row.step = time_grid_step_at(graph->timeline->grid, tally->slice);
			row.track = graph->timeline->grid->track_of_thread[tally->thread];
			row.state = tally_state(tally);
		}
		add_row(rows, &row);
	}
	free(planter->by_stack);
	map_free(&planter->by_top_and_stack, NULL);
	array_free(&planter->pending);
}

static void limit_rows(struct flame_graph *graph)
{
	const struct time_grid *grid = graph->timeline->grid;

	while (graph->rows[SIDE_NEW].count > MOST_ROWS &&
	       (grid->to - grid->from) / graph->step / 2 >= FEWEST_STEPS) {
		struct intern_table merged = ROW_TABLE;

		for (uint32_t i = 0; i < graph->rows[SIDE_NEW].count; i++) {
			struct flame_row row = *flame_row(graph, SIDE_NEW, i);

			row.step = (row.step + grid->from / graph->step % 2) / 2;
			add_row(&merged, &row);
		}
		intern_free(&graph->rows[SIDE_NEW]);
		graph->rows[SIDE_NEW] = merged;
		graph->step *= 2;
	}
}

/* NULL if there are no samples. */
static const char *busiest_thread(const struct planter *planter)
{
	struct map weights = {0};
	const char *busiest = NULL;

	array_for_each(tally, &planter->profile->tallies) {
		const char *name = thread_name(planter->profile, tally);
		uint64_t weight = map_get(&weights, (uintptr_t)name) + tally->weight;

		if (tally->event != planter->event)
			continue;
		if (weight > map_get(&weights, (uintptr_t)busiest))
			busiest = name;
		map_set(&weights, (uintptr_t)name, weight);
	}
	map_free(&weights, NULL);
	return busiest;
}

static bool has_thread(const struct planter *planter, const char *name)
{
	array_for_each(tally, &planter->profile->tallies) {
		if (tally->event == planter->event &&
		    strcmp(thread_name(planter->profile, tally), name) == 0)
			return true;
	}
	return false;
}

/* The busiest threads are the same if neither side has the other's: the program was renamed. */
static void follow_renaming(const struct planter *new, struct planter *old)
{
	const char *old_name = busiest_thread(old), *new_name = busiest_thread(new);

	if (old_name && new_name && !has_thread(new, old_name) && !has_thread(old, new_name)) {
		old->renamed_thread = old_name;
		old->its_new_name = new_name;
	}
}

struct flame_graph *flame_graph_create(struct profile *profile, const struct flame_options *options,
				       bool with_lines)
{
	struct flame_graph *graph = NEW(struct flame_graph);
	struct planter new = {graph, profile, SIDE_NEW, .event = options->event};
	struct planter old = {graph, options->old, SIDE_OLD, .event = options->old_event};

	*graph = (struct flame_graph){
		.profile = profile,
		.options = options,
		.frames.strings = &profile->recording->strings,
		.nodes = INTERN_TABLE(sizeof(struct flame_node), sizeof(struct flame_node)),
		.lines = INTERN_TABLE(offsetof(struct flame_line, location),
				      sizeof(struct flame_line)),
	};
	for (enum side side = 0; side < SIDE_COUNT; side++)
		graph->rows[side] = ROW_TABLE;
	if (profile->options->fits_time_quantum && profile->tallies.count) {
		graph->timeline = timeline_create(profile, options->event, MOST_TRACKS);
		graph->step = graph->timeline->grid->step;
	}
	intern_append(&graph->nodes,
		      &(struct flame_node){.frame = flame_frames_add_label(&graph->frames, "all",
									   FRAME_THREAD)});
	plant(&new, with_lines);
	if (graph->timeline)
		limit_rows(graph);
	if (options->old) {
		follow_renaming(&new, &old);
		plant(&old, false);
	}
	quality_explain_modules(profile);
	return graph;
}

void flame_graph_destroy(struct flame_graph *graph)
{
	flame_frames_free(&graph->frames);
	intern_free(&graph->nodes);
	intern_free(&graph->lines);
	for (enum side side = 0; side < SIDE_COUNT; side++)
		intern_free(&graph->rows[side]);
	timeline_destroy(graph->timeline);
	free(graph);
}
