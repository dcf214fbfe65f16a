#include "profile/call_tree.h"

#include "base/text.h"

struct builder {
	struct call_tree *tree;
	struct profile *profile;
	const struct call_tree_options *options;
};

/* `key` also gives the symbol, which a new node takes. */
static uint32_t find_child(struct call_tree *tree, const struct call_node *key)
{
	size_t known = tree->nodes.count;
	uint32_t index = intern(&tree->nodes, key);

	if (index == known) {
		call_tree_node(tree, index)->symbol = key->symbol;
		call_tree_node(tree, index)->depth = call_tree_node(tree, key->parent)->depth + 1;
	}
	return index;
}

static uint32_t label_child(struct call_tree *tree, uint32_t parent, enum call_node_kind kind,
			    const char *name)
{
	return find_child(tree, &(struct call_node){.name = name, .parent = parent, .kind = kind});
}

static uint32_t truncation_child(struct call_tree *tree, uint32_t parent)
{
	static const char name[] = TRUNCATED_FRAME;

	return label_child(tree, parent, NODE_TRUNCATED, name);
}

static uint32_t frame_child(const struct builder *builder, uint32_t parent, uint32_t location,
			    const struct source_frame *frame)
{
	const struct profile *profile = builder->profile;
	uint32_t symbol = symbolizer_symbol_id(profile->symbolizer, location);
	uint32_t module = recording_location(profile->recording, location)->module;

	return find_child(builder->tree,
			  &(struct call_node){
				  .name = frame->function,
				  .parent = parent,
				  .kind = frame->inlined ? NODE_INLINED : NODE_FUNCTION,
				  .scope = frame->inlined ? module : symbol,
				  .symbol = symbol,
			  });
}

struct descent {
	struct map nodes;	 /* where each stack leads from each first node */
	ARRAY(uint32_t) pending; /* the stacks not yet in `nodes`, innermost first */
};

/* Only the part of the stack that is new to the tree costs time. */
static uint32_t node_of_stack(const struct builder *builder, struct descent *descent, uint32_t top,
			      uint32_t stack)
{
	const struct profile *profile = builder->profile;
	uint32_t node = 0;

	while (!stack_is_empty(stack) && !(node = map_get(&descent->nodes, key_pair(top, stack)))) {
		array_push(&descent->pending, stack);
		stack = recording_stack(profile->recording, stack)->caller;
	}
	if (!node)
		node = stack_end_is_truncated(stack) ? truncation_child(builder->tree, top) : top;
	while (descent->pending.count) {
		const struct source_frame *frames;

		stack = descent->pending.items[--descent->pending.count];
		uint32_t location = recording_stack(profile->recording, stack)->location;

		for (size_t i = symbolizer_frames(profile->symbolizer, location, false, &frames);
		     i--;)
			node = frame_child(builder, node, location, &frames[i]);
		map_set(&descent->nodes, key_pair(top, stack), node);
	}
	return node;
}

static void build_top_down(const struct builder *builder)
{
	struct recording *recording = builder->profile->recording;
	struct call_tree *tree = builder->tree;
	const char *nameless = recording_string(recording, "[unknown]");
	struct descent descent = {0};

	array_for_each(tally, &builder->profile->tallies) {
		const char *comm = recording_thread(recording, tally->thread)->comm ?: nameless;

		if (tally->event != builder->options->event)
			continue;
		uint32_t top =
			builder->options->by_comm ? label_child(tree, 0, NODE_COMM, comm) : 0;
		uint32_t index = node_of_stack(builder, &descent, top, tally->stack);

		call_tree_node(tree, index)->self_samples += tally->samples;
		call_tree_node(tree, index)->self_weight += tally->weight;
	}
	map_free(&descent.nodes, NULL);
	array_free(&descent.pending);
	for (uint32_t index = tree->nodes.count; index--;) {
		struct call_node *node = call_tree_node(tree, index);

		node->samples += node->self_samples;
		node->weight += node->self_weight;
		if (index) {
			call_tree_node(tree, node->parent)->samples += node->samples;
			call_tree_node(tree, node->parent)->weight += node->weight;
		}
	}
}

/* A stack on its way from the sampled function out to its callers. */
struct climber {
	uint32_t stack, inline_level, node;
	uint64_t samples, weight;
};

/* Moves on by one frame; false at the end of the stack. */
static bool climb(const struct builder *builder, struct climber *climber)
{
	const struct profile *profile = builder->profile;

	if (!stack_is_empty(climber->stack)) {
		const struct stack_node *step = recording_stack(profile->recording, climber->stack);
		const struct source_frame *frames;
		size_t count =
			symbolizer_frames(profile->symbolizer, step->location, false, &frames);

		climber->node = frame_child(builder, climber->node, step->location,
					    &frames[climber->inline_level]);
		if (++climber->inline_level == count) {
			climber->inline_level = 0;
			climber->stack = step->caller;
		}
		return true;
	}
	if (!stack_end_is_truncated(climber->stack))
		return false;
	climber->node = truncation_child(builder->tree, climber->node);
	climber->stack = STACK_COMPLETE;
	return true;
}

/* Takes all stacks one level further, but for those in branches that will not be shown. */
static size_t climb_all(const struct builder *builder, struct climber *climbers, size_t count)
{
	size_t moving = 0, kept = 0;

	for (size_t i = 0; i < count; i++) {
		struct climber climber = climbers[i];
		bool moved = climb(builder, &climber);
		struct call_node *node = call_tree_node(builder->tree, climber.node);

		*(moved ? &node->samples : &node->self_samples) += climber.samples;
		*(moved ? &node->weight : &node->self_weight) += climber.weight;
		if (moved)
			climbers[moving++] = climber;
	}
	for (size_t i = 0; i < moving; i++)
		if (call_tree_node(builder->tree, climbers[i].node)->weight >=
		    builder->options->min_weight)
			climbers[kept++] = climbers[i];
	return kept;
}

static void build_bottom_up(const struct builder *builder)
{
	struct intern_table climbers = INTERN_TABLE(sizeof(uint32_t), sizeof(struct climber));
	struct call_node *root = call_tree_node(builder->tree, 0);

	array_for_each(tally, &builder->profile->tallies) {
		if (tally->event != builder->options->event)
			continue;
		uint32_t id = intern(&climbers, &tally->stack);
		struct climber *climber = intern_item(&climbers, id);

		climber->samples += tally->samples;
		climber->weight += tally->weight;
		root->samples += tally->samples;
		root->weight += tally->weight;
	}
	for (size_t count = climbers.count; count;)
		count = climb_all(builder, climbers.items, count);
	intern_free(&climbers);
}

static int compare_siblings(const void *left, const void *right, void *context)
{
	const struct builder *builder = context;
	uint32_t index_a = *(const uint32_t *)left, index_b = *(const uint32_t *)right;
	const struct call_node *a = call_tree_node(builder->tree, index_a);
	const struct call_node *b = call_tree_node(builder->tree, index_b);
	int result = COMPARE(a->parent, b->parent) ?: COMPARE(b->weight, a->weight)
		     ?: text_compare(a->name, b->name) ?: COMPARE(a->kind, b->kind);

	if (result || !call_node_is_code(a))
		return result;
	return COMPARE(symbolizer_symbol(builder->profile->symbolizer, a->symbol)->address,
		       symbolizer_symbol(builder->profile->symbolizer, b->symbol)->address)
		       ?: COMPARE(index_a, index_b);
}

static void link_children(struct builder *builder)
{
	struct call_tree *tree = builder->tree;
	AUTO_FREE uint32_t *order = must_calloc(tree->nodes.count, sizeof(*order));
	size_t count = 0;

	for (uint32_t index = 1; index < tree->nodes.count; index++)
		if (call_tree_node(tree, index)->weight >= builder->options->min_weight)
			order[count++] = index;
	qsort_r(order, count, sizeof(*order), compare_siblings, builder);
	while (count--) {
		struct call_node *node = call_tree_node(tree, order[count]);
		struct call_node *parent = call_tree_node(tree, node->parent);

		node->next_sibling = parent->first_child;
		parent->first_child = order[count];
	}
}

struct call_tree *call_tree_create(struct profile *profile, const struct call_tree_options *options)
{
	struct call_tree *tree = NEW(struct call_tree);
	struct builder builder = {tree, profile, options};

	tree->nodes = INTERN_TABLE(offsetof(struct call_node, symbol), sizeof(struct call_node));
	intern(&tree->nodes, &(struct call_node){.kind = NODE_COMM});
	if (options->bottom_up)
		build_bottom_up(&builder);
	else
		build_top_down(&builder);
	link_children(&builder);
	return tree;
}

uint32_t call_tree_next(const struct call_tree *tree, uint32_t index, bool descend)
{
	if (descend && call_tree_node(tree, index)->first_child)
		return call_tree_node(tree, index)->first_child;
	while (index && !call_tree_node(tree, index)->next_sibling)
		index = call_tree_node(tree, index)->parent;
	return call_tree_node(tree, index)->next_sibling;
}

void call_tree_destroy(struct call_tree *tree)
{
	intern_free(&tree->nodes);
	free(tree);
}
