#include "growth.h"

#include "lib/profile/histogram/stack_forest.h"
#include "model/script_code.h"
#include "start_up.h"

/* Samples that have come as far as one frame of a stack. */
struct traveller {
	uint64_t samples, weight;
	uint32_t stack, inline_level, node;
	uint32_t next; /* among those that wait at a node: an index plus one */
};

#define HEAVY UINT32_MAX

struct grower {
	struct call_tree *tree;
	struct profile *profile;
	const struct call_tree_options *options;
	ARRAY(struct traveller) moving, waiting;
	ARRAY(uint32_t) first_waiting; /* by node: an index plus one, or HEAVY */
	ARRAY(uint8_t) roles;	       /* by function: its enum start_up_role plus one */
	struct map folds;	       /* by node and function: where a call leads, plus one */
	const struct branch *branches; /* top down */
	uint32_t top;		       /* the node that stacks start from */
};

/* `key` also gives the symbol, which a new node takes. */
static uint32_t find_child(struct grower *grower, const struct call_node *key)
{
	struct call_tree *tree = grower->tree;
	size_t known = tree->nodes.count;
	uint32_t index = intern(&tree->nodes, key);

	if (index == known) {
		call_tree_node(tree, index)->symbol = key->symbol;
		call_tree_node(tree, index)->depth = call_tree_node(tree, key->parent)->depth + 1;
		array_push(&grower->first_waiting, call_node_is_code(key) ? 0 : HEAVY);
	}
	return index;
}

static uint32_t label_child(struct grower *grower, uint32_t parent, enum call_node_kind kind,
			    const char *name)
{
	return find_child(grower,
			  &(struct call_node){.name = name, .parent = parent, .kind = kind});
}

static uint32_t truncation_child(struct grower *grower, uint32_t parent)
{
	static const char name[] = TRUNCATED_FRAME;

	return label_child(grower, parent, NODE_TRUNCATED, name);
}

static uint32_t location_of(const struct grower *grower, uint32_t stack)
{
	const struct recording *recording = grower->profile->recording;

	return location_as_source(recording, recording_stack(recording, stack)->location);
}

static uint32_t frame_count(const struct grower *grower, uint32_t stack)
{
	const struct source_frame *frames;

	return symbolizer_frames(grower->profile->symbolizer, location_of(grower, stack), false,
				 &frames);
}

static uint32_t function_at(const struct grower *grower, const struct traveller *at)
{
	const uint32_t *ids;

	source_functions_at(grower->profile->functions, location_of(grower, at->stack), &ids);
	return ids[at->inline_level];
}

static struct call_node key_of(const struct grower *grower, const struct traveller *at)
{
	const struct profile *profile = grower->profile;
	uint32_t location = location_of(grower, at->stack);
	const struct source_frame *frame;

	symbolizer_frames(profile->symbolizer, location, false, &frame);
	frame += at->inline_level;

	struct call_node key = {.name = frame->function,
				.parent = at->node,
				.kind = frame->inlined ? NODE_INLINED : NODE_FUNCTION,
				.symbol = symbolizer_symbol_id(profile->symbolizer, location)};

	if (grower->options->by_function) {
		key.scope = function_at(grower, at);
		key.name = source_function(profile->functions, key.scope)->label;
	} else {
		key.scope = frame->inlined
				    ? recording_location(profile->recording, location)->module
				    : key.symbol;
	}
	return key;
}

static bool are_alike(const struct call_node *a, const struct call_node *b)
{
	return call_node_is_code(a) && call_node_is_code(b) && a->name == b->name &&
	       a->scope == b->scope;
}

/*
 * Where the same call was made before, or 0. A function that only comes twice, as a dispatcher
 * does, is no recursion: folding it would hide what lies between.
 */
static uint32_t find_recursion(const struct call_tree *tree, const struct call_node *key)
{
	const struct call_node *last = call_tree_node(tree, key->parent);

	if (are_alike(last, key))
		return key->parent;
	for (uint32_t at = key->parent; at; at = call_tree_node(tree, at)->parent)
		if (are_alike(call_tree_node(tree, at), key) &&
		    are_alike(call_tree_node(tree, call_tree_node(tree, at)->parent), last))
			return at;
	return 0;
}

static uint32_t next_node(struct grower *grower, const struct traveller *traveller)
{
	struct call_node key = key_of(grower, traveller);

	if (!grower->options->folds)
		return find_child(grower, &key);

	uint64_t call = key_pair(key.parent, function_at(grower, traveller) << 1 | key.kind);
	uint32_t node = map_get(&grower->folds, call);

	if (!node) {
		node = find_recursion(grower->tree, &key);
		call_tree_node(grower->tree, node)->is_recursive |= node != 0;
		node = node ?: find_child(grower, &key);
		map_set(&grower->folds, call, node);
	}
	return node;
}

static enum start_up_role role_at(struct grower *grower, const struct traveller *at)
{
	if (!grower->options->folds)
		return START_UP_NONE;

	uint32_t id = function_at(grower, at);

	array_extend(&grower->roles, (size_t)id + 1);
	if (!grower->roles.items[id])
		grower->roles.items[id] =
			1 + start_up_role(grower->profile->recording,
					  source_function(grower->profile->functions, id));
	return grower->roles.items[id] - 1;
}

/* Takes it from its node into its frame's, where it waits until that is known to be heavy. */
static void enter(struct grower *grower, struct traveller traveller)
{
	traveller.node = next_node(grower, &traveller);

	struct call_node *node = call_tree_node(grower->tree, traveller.node);
	uint32_t *first = &grower->first_waiting.items[traveller.node];

	if (*first != HEAVY && node->weight + traveller.weight < grower->options->min_weight) {
		node->samples += traveller.samples;
		node->weight += traveller.weight;
		traveller.next = *first;
		array_push(&grower->waiting, traveller);
		*first = grower->waiting.count;
		return;
	}
	if (*first != HEAVY) {
		for (uint32_t at = *first; at; at = grower->waiting.items[at - 1].next)
			array_push(&grower->moving, grower->waiting.items[at - 1]);
		node->samples = node->weight = 0;
		*first = HEAVY;
	}
	array_push(&grower->moving, traveller);
}

static void stop(struct grower *grower, const struct traveller *traveller)
{
	call_tree_node(grower->tree, traveller->node)->self_samples += traveller->samples;
	call_tree_node(grower->tree, traveller->node)->self_weight += traveller->weight;
}

static void enter_callee(struct grower *grower, struct traveller traveller)
{
	enum start_up_role role = role_at(grower, &traveller);

	if (role == START_UP_END || (role == START_UP_STEP && traveller.node == grower->top)) {
		traveller.node = grower->top;
		array_push(&grower->moving, traveller);
	} else {
		enter(grower, traveller);
	}
}

static struct traveller at_outermost_frame(const struct grower *grower, uint32_t stack,
					   uint32_t node)
{
	return (struct traveller){grower->branches[stack].samples, grower->branches[stack].weight,
				  stack, frame_count(grower, stack) - 1, .node = node};
}

static void descend(struct grower *grower, struct traveller traveller)
{
	if (traveller.inline_level) {
		traveller.inline_level--;
		enter_callee(grower, traveller);
		return;
	}
	for (uint32_t callee = grower->branches[traveller.stack].first_child; callee;
	     callee = grower->branches[callee].next_sibling) {
		traveller.samples -= grower->branches[callee].samples;
		traveller.weight -= grower->branches[callee].weight;
		enter_callee(grower, at_outermost_frame(grower, callee, traveller.node));
	}
	/* A start-up frame is shown for the samples that landed in it. */
	if (traveller.samples && traveller.node == grower->top)
		traveller.node = next_node(grower, &traveller);
	stop(grower, &traveller);
}

/* False past the outermost frame. */
static bool step_out(const struct grower *grower, struct traveller *traveller)
{
	if (++traveller->inline_level < frame_count(grower, traveller->stack))
		return true;
	traveller->inline_level = 0;
	traveller->stack = recording_stack(grower->profile->recording, traveller->stack)->caller;
	return !stack_is_empty(traveller->stack);
}

static bool is_start_up_from(struct grower *grower, struct traveller at)
{
	enum start_up_role role;

	while ((role = role_at(grower, &at)) == START_UP_STEP)
		if (!step_out(grower, &at))
			return !stack_end_is_truncated(at.stack);
	return role == START_UP_END;
}

static void climb(struct grower *grower, struct traveller traveller)
{
	bool has_caller = step_out(grower, &traveller);

	if (has_caller && !is_start_up_from(grower, traveller)) {
		enter(grower, traveller);
		return;
	}
	if (!has_caller && stack_end_is_truncated(traveller.stack))
		traveller.node = truncation_child(grower, traveller.node);
	stop(grower, &traveller);
}

static void move_all(struct grower *grower, void (*move)(struct grower *, struct traveller))
{
	while (grower->moving.count)
		move(grower, grower->moving.items[--grower->moving.count]);
}

static void grow_bottom_up(struct grower *grower)
{
	struct intern_table stacks = INTERN_TABLE(sizeof(uint32_t), sizeof(uint32_t));
	AUTO_ARRAY ARRAY(struct traveller) starts = {0};

	array_for_each(tally, &grower->profile->tallies) {
		if (tally->event != grower->options->event)
			continue;
		uint32_t id = intern(&stacks, &tally->stack);

		array_extend(&starts, (size_t)id + 1);
		starts.items[id].stack = tally->stack;
		starts.items[id].samples += tally->samples;
		starts.items[id].weight += tally->weight;
	}
	intern_free(&stacks);
	array_for_each(start, &starts) {
		enter(grower, *start);
		move_all(grower, climb);
	}
}

static void grow_from_forest(struct grower *grower, struct stack_forest *forest)
{
	grower->branches = stack_forest_sum(forest);
	for (uint32_t stack = grower->branches[0].first_child; stack;
	     stack = grower->branches[stack].next_sibling) {
		bool is_cut = stack_end_is_truncated(
			recording_stack(grower->profile->recording, stack)->caller);

		enter_callee(grower,
			     at_outermost_frame(grower, stack,
						is_cut ? truncation_child(grower, grower->top)
						       : grower->top));
		move_all(grower, descend);
	}
	grower->waiting.count = 0;
}

static void grow_top_down(struct grower *grower)
{
	const struct profile *profile = grower->profile;
	const char *nameless = recording_string(profile->recording, "[unknown]");
	AUTO(stack_forest) *forest = stack_forest_create(profile->recording);
	AUTO_FREE uint32_t *earlier = must_calloc(profile->tallies.count + 1, sizeof(*earlier));
	AUTO_ARRAY ARRAY(uint32_t) last_tally = {0}; /* by top node: lists through `earlier` */

	for (uint32_t i = 0; i < profile->tallies.count; i++) {
		const struct tally *tally = &profile->tallies.items[i];
		const char *comm =
			recording_thread(profile->recording, tally->thread)->comm ?: nameless;

		if (tally->event != grower->options->event)
			continue;
		uint32_t top =
			grower->options->by_comm ? label_child(grower, 0, NODE_COMM, comm) : 0;

		array_extend(&last_tally, (size_t)top + 1);
		earlier[i] = last_tally.items[top];
		last_tally.items[top] = i + 1;
	}
	for (; grower->top < last_tally.count; grower->top++) {
		stack_forest_drain(forest, NULL);
		for (uint32_t at = last_tally.items[grower->top]; at; at = earlier[at - 1])
			stack_forest_add(forest, &profile->tallies.items[at - 1]);
		grow_from_forest(grower, forest);
	}
}

void call_tree_grow(struct call_tree *tree, struct profile *profile,
		    const struct call_tree_options *options)
{
	struct grower grower = {.tree = tree, .profile = profile, .options = options};

	array_push(&grower.first_waiting, HEAVY);
	if (options->bottom_up)
		grow_bottom_up(&grower);
	else
		grow_top_down(&grower);
	array_free(&grower.moving);
	array_free(&grower.waiting);
	array_free(&grower.first_waiting);
	array_free(&grower.roles);
	map_free(&grower.folds, NULL);
}
