#include "profile/neighbours.h"

#include "base/text.h"

struct neighbour_search {
	struct neighbours found;
	uint32_t function;
	bool callers;
	struct map indexes; /* into the list, plus one */
	/* For the function and for each neighbour: the node that has counted the samples below it.
	 */
	uint32_t counted_function;
	ARRAY(uint32_t) counted;
	ARRAY(uint32_t) path; /* the nodes from the root down to the present one */
	const struct call_tree *tree;
};

static bool is_subject(const struct neighbour_search *search, const struct call_node *node)
{
	return node->depth && call_node_is_code(node) && node->scope == search->function;
}

/* Whether the present node is the first on its path to count for that. */
static bool counts(const struct neighbour_search *search, uint32_t *counted)
{
	uint32_t depth = call_tree_node(search->tree, *counted)->depth;

	if (depth && depth < search->path.count && search->path.items[depth] == *counted)
		return false;
	*counted = *array_last(&search->path);
	return true;
}

static void add_call(struct neighbour_search *search, const struct call_node *other,
		     uint64_t weight)
{
	uint64_t key = call_node_is_code(other) ? other->scope : UINT64_MAX;
	size_t number = map_get(&search->indexes, key);

	if (!number) {
		array_push(&search->found.list, (struct neighbour){other, 0});
		number = search->found.list.count;
		map_set(&search->indexes, key, number);
	}
	array_extend(&search->counted, number);
	if (counts(search, &search->counted.items[number - 1]))
		search->found.list.items[number - 1].weight += weight;
}

static void visit(struct neighbour_search *search, uint32_t index)
{
	const struct call_node *node = call_tree_node(search->tree, index);
	const struct call_node *parent = call_tree_node(search->tree, node->parent);
	bool is_it = is_subject(search, node), is_below = is_subject(search, parent);

	search->path.count = node->depth;
	array_push(&search->path, index);
	if (is_it) {
		search->found.self += node->self_weight;
		if (counts(search, &search->counted_function))
			search->found.inclusive += node->weight;
	}
	if (search->callers && is_it && !is_below && parent->depth)
		add_call(search, parent, node->weight);
	else if (!search->callers && is_below && !is_it)
		add_call(search, node, node->weight);
}

static int compare_neighbours(const void *left, const void *right)
{
	const struct neighbour *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: text_compare(a->node->name, b->node->name);
}

struct neighbours neighbours_of(const struct call_tree *tree, uint32_t function, bool callers)
{
	struct neighbour_search search = {.function = function, .callers = callers, .tree = tree};

	array_push(&search.path, 0);
	for (uint32_t index = 0; (index = call_tree_next(tree, index, true));)
		visit(&search, index);
	array_sort(&search.found.list, compare_neighbours);
	map_free(&search.indexes, NULL);
	array_free(&search.counted);
	array_free(&search.path);
	return search.found;
}
