#include "profile/call_tree.h"

#include "base/text.h"
#include "growth.h"

struct tree_builder {
	struct call_tree *tree;
	struct profile *profile;
	const struct call_tree_options *options;
};

static void sum_upwards(struct call_tree *tree)
{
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

static int compare_siblings(const void *left, const void *right, void *context)
{
	const struct tree_builder *builder = context;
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

static void link_children(struct tree_builder *builder)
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
	struct tree_builder builder = {tree, profile, options};

	tree->nodes = INTERN_TABLE(offsetof(struct call_node, symbol), sizeof(struct call_node));
	intern(&tree->nodes, &(struct call_node){.kind = NODE_COMM});
	call_tree_grow(tree, profile, options);
	sum_upwards(tree);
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
