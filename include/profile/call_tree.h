/* One event's stacks, merged by function. Inlined functions are nodes of their own. */
#pragma once

#include "profile/profile.h"

enum call_node_kind {
	NODE_FUNCTION,
	NODE_INLINED,
	NODE_TRUNCATED,
	NODE_COMM,
};

/* Node 0 is the root, which stands for all samples. As a link, 0 means none. */
struct call_node {
	const char *name; /* a bare name or a label, TRUNCATED_FRAME or a comm; not escaped */
	uint32_t parent;  /* always below the node's own index */
	uint32_t kind;	  /* enum call_node_kind */
	uint32_t scope;	  /* the symbol, or if inlined the module; by function, the function's id */
	/* The key ends here. */
	uint32_t symbol; /* for the symbolizer: the function, or one that it is inlined in */
	uint32_t first_child, next_sibling; /* heaviest first; ties by name, then address */
	uint32_t depth;			    /* 0 for the root */
	bool is_recursive;		    /* calls further down were folded into it */
	uint64_t self_samples, self_weight; /* of the stacks that end here */
	uint64_t samples, weight;	    /* with all below it */
};

/* Only then does it have a symbol. */
static inline bool call_node_is_code(const struct call_node *node)
{
	return node->kind == NODE_FUNCTION || node->kind == NODE_INLINED;
}

struct call_tree_options {
	uint32_t event;
	bool bottom_up;	  /* the sampled functions come first, and their callers below them */
	bool by_comm;	  /* top down only: the first level is the thread's name */
	bool by_function; /* nodes are the profile's source functions, under their labels */
	bool folds; /* start-up frames are left out, and recursion leads back to its first call */
	uint64_t min_weight; /* lighter nodes are not linked, and nothing is built below them */
};

struct call_tree {
	struct intern_table nodes;
};

struct call_tree *call_tree_create(struct profile *profile,
				   const struct call_tree_options *options);

static inline struct call_node *call_tree_node(const struct call_tree *tree, uint32_t index)
{
	return intern_item(&tree->nodes, index);
}

/* The next node in depth-first order, from 0 until it gives 0. `descend` visits its children. */
uint32_t call_tree_next(const struct call_tree *tree, uint32_t index, bool descend);

void call_tree_destroy(struct call_tree *tree);
DEFINE_AUTO(call_tree)
