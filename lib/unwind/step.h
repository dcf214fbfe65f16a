/* How to leave the frame at one address: worked out once, and kept in a compact form. */
#pragma once

#include "arch/arch.h"
#include "base/arena.h"
#include "base/hash.h"
#include "object/store.h"

#define SMALLEST_LUA_FRAME 64 /* of LuaJIT's interpreter */

enum step_kind {
	STEP_RULE,
	STEP_FIRST_FRAME,
	STEP_NO_RULE,
	STEP_NO_FILE,
	STEP_JIT,
	STEP_UNWIND_CONTEXT, /* its rule is spoilt when it delivers an exception */
	STEP_EITHER_MODE,    /* ask again as ARM and as Thumb */
};

/* Addresses with equal steps share one. */
struct step {
	enum step_kind kind;
	bool is_return_site; /* it follows a call, or nothing can show that it does not */
	bool follows_direct_call;
	bool is_start_up; /* in main, or in the C library's code that starts a program or thread */
	bool is_in_clone; /* the parent and a new thread both come out of the kernel here */
	bool is_go;
	bool may_be_in_lua_frame; /* in LuaJIT, and away from any prologue or epilogue */
	bool hides_caller; /* it has moved to another stack, and left `fp` at its caller's record */
	uint8_t cut_reason;    /* the enum stack_end of any chain that ends here, or 0 */
	uint8_t trap_distance; /* see `distance_from_trap` of struct arch */
	bool trap_is_sure;

	/* The rest is for steps with a rule. */
	bool is_from_cfi, is_signal_frame, has_kernel_record, cfa_is_bound;
	bool is_plain; /* the frame has a fixed size, and holds all that the caller gets back */
	struct object *object; /* only if a value is SAVED_BY_EXPRESSION */
	struct saved_value cfa, return_address;
	int32_t cfa_addend;
	struct saved_value sp; /* SAVED_UNCHANGED where it is the cfa */
	uint32_t saved_size;   /* if all `values` are in slots just below the cfa: their extent */
	uint32_t unchanged;    /* a bit for each register that the caller has as it is */
	uint32_t restored;     /* and for each that is in `values`, lowest first */
	struct saved_value values[];
};

struct step_key {
	const struct arch *arch;
	uint32_t module;
	uint64_t address; /* the location's */
	enum code_mode mode;
	bool is_return;
	bool ignores_cfi; /* in generated code, only this reads the instructions */
	bool lacks_fp;	  /* the rule must do with sp */
};

/* A word from a stack that was a return address a short while ago. */
struct recent_return {
	uint64_t saved, pc;
	struct step_key key;
	const struct step *step;
	size_t mapping, space_version; /* its index in the address space of that time */
};

struct step_cache {
	const struct recording *recording;
	struct object_store *store;
	bool big_endian, uses_tables;
	ARRAY(struct map) by_module;
	size_t count;
	struct map by_contents;
	struct arena steps;
	struct recent_return *recent_returns;	       /* see plain_frames.c; NULL until needed */
	struct map calls;			       /* see calls.c */
	struct map jit_runtimes;		       /* by module, plus one */
	const struct step *jit_records[ARCH_COUNT][2]; /* NULL until needed */
};

/* Valid until the cache is trimmed or freed. */
const struct step *step_cache_find(struct step_cache *cache, const struct step_key *key);

/* The step for a rule. */
const struct step *step_cache_compile(struct step_cache *cache, const struct arch *arch,
				      const struct frame_rule *rule);

/* Empties a cache that has grown large. */
void step_cache_trim(struct step_cache *cache);

void step_cache_free(struct step_cache *cache);

/* The rule for a register; NULL if it is unchanged or unknown. */
static inline const struct saved_value *step_saved_register(const struct step *step,
							    unsigned number)
{
	if (!(step->restored & 1U << number))
		return NULL;
	return &step->values[__builtin_popcount(step->restored & ((1U << number) - 1))];
}

/* A slot at the cfa as one at a register, where the cfa allows it. */
static inline struct saved_value slot_from_register(struct saved_value cfa, struct saved_value slot)
{
	int32_t offset;

	if (slot.kind != SAVED_AT_CFA || cfa.kind != SAVED_IN_REGISTER ||
	    __builtin_add_overflow(cfa.offset, slot.offset, &offset))
		return slot;
	return (struct saved_value){.kind = SAVED_AT_REGISTER, .base = cfa.base, .offset = offset};
}

static inline struct saved_value saved_at_cfa(int offset)
{
	return (struct saved_value){.kind = SAVED_AT_CFA, .offset = offset};
}

/* A frame with its return address at the top, whose caller's registers are unknown. */
static inline struct frame_rule rule_without_registers(const struct arch *arch, unsigned base,
						       int offset)
{
	struct frame_rule rule = {
		.cfa = {.kind = SAVED_IN_REGISTER, .base = base, .offset = offset},
		.return_address = saved_at_cfa(-(int)arch->word_size)};

	for (unsigned i = 0; i < REGISTER_COUNT; i++)
		rule.registers[i].kind = SAVED_UNKNOWN;
	return rule;
}

/* What a step is made from. */
struct step_plan {
	enum step_kind kind;
	bool is_return_site, follows_direct_call, is_start_up, is_in_clone, is_from_cfi;
	bool is_go, may_be_in_lua_frame, hides_caller, trap_is_sure;
	uint8_t cut_reason, trap_distance;
	struct object *object;
	const struct symbol *function;
	struct frame_rule rule;
	bool has_rule_from_code; /* `rule` was found with the site, and without `function` */
};

/* Fills in the site, and what it tells of the plan. False if the code's bytes are not at hand. */
bool step_describe_site(const struct step_cache *cache, const struct step_key *key,
			struct code_site *site, struct step_plan *plan);

/* Chooses the method that fits the address, and applies it. */
void step_plan(const struct step_cache *cache, const struct step_key *key, struct step_plan *plan);

/* The method for Go's code; false elsewhere. */
bool step_plan_go(const struct arch *arch, const struct code_site *site, struct step_plan *plan);

/* Takes the rule away where libgcc, to deliver an exception, overwrites what it would read. */
void step_plan_mind_exceptions(const struct arch *arch, const struct code_site *site,
			       struct step_plan *plan);

/* The address that stands for the frame: for a return address, one inside the call. */
static inline uint64_t site_own_address(const struct code_site *site)
{
	return site->pc - site->is_return;
}
