/*
 * The formulas for the Neoverse cores are those of Arm's telemetry specifications. Other cores with
 * slot events get the same without corrections, and the rest follow from what their events count.
 */
#include "kinds.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "formula.h"

#define SLOTS(name, heading, label) name, heading, UNIT_PERCENT, "% of slots " label, IN_SLOTS
#define STALLS(name, heading, label)                                                               \
	name "-stall-share", heading, UNIT_PERCENT, "% of cycles " label, IN_STALLS | USED_BESIDE
#define RATE(name, heading, label, uses)                                                           \
	name "-miss-rate", heading, UNIT_PERCENT, "% of " label,                                   \
		USED_BESIDE | USED_IN_COUNTS | (uses)
#define MISSES(name, heading, label)                                                               \
	name "-mpki", heading, UNIT_PER_THOUSAND, label " per thousand instructions"
#define MIX(name, heading, label) name "-share", heading, UNIT_PERCENT, "% " label, IN_MIX

#define SHARE(part, whole) "100 * " part " / " whole
#define OF_CYCLES(part) SHARE(part, "cycles")
#define PER_THOUSAND(event) "1000 * " event " / instructions"

#define FIND_MEMORY "stat -M cache,tlb"
#define FRONT_END "the front end, where the core waits for instructions", FIND_MEMORY
#define BACK_END "the back end, where the core waits for data or for a busy unit", FIND_MEMORY
#define MISSING(weight, cause, group)                                                              \
	{                                                                                          \
		COST_OF_MISSES, weight, cause, "record -M " group                                  \
	}
#define COMMONEST(cause)                                                                           \
	{                                                                                          \
		COST_REMARK, 1, cause, "record -M mix"                                             \
	}

/* A formula after one of these marks is only for some cores. */
#define NOT_ARCHITECTED "!"
#define ON_NEOVERSE_N3 "@"

const struct metric_kind metric_kinds[] = {
	{SLOTS("retiring", "Retiring", "did useful work"), .cost = {0}},
	{SLOTS("bad-speculation", "BadSpec", "went to work that was discarded"),
	 .cost = {COST_OF_CYCLES, 1,
		  "bad speculation, where the core discards work after a wrong guess",
		  "record -M branch"}},
	{SLOTS("frontend-bound", "Front", "had no instruction"),
	 .cost = {COST_OF_CYCLES, 1, FRONT_END}},
	{SLOTS("backend-bound", "Back", "waited for data or a unit"),
	 .cost = {COST_OF_CYCLES, 1, BACK_END}},

	{STALLS("frontend", "Front", "stalled in the front end"),
	 {OF_CYCLES("stall_frontend"),
	  OF_CYCLES("(other_iq_dep_stall + ic_dep_stall + iutlb_dep_stall + decode_dep_stall)"),
	  OF_CYCLES("stall_issue_empty")},
	 {COST_OF_CYCLES, 1, FRONT_END}},
	{STALLS("backend", "Back", "stalled in the back end"),
	 {OF_CYCLES("stall_backend"),
	  OF_CYCLES("(other_interlock_stall + agu_dep_stall + simd_dep_stall + ld_dep_stall + "
		    "st_dep_stall)"),
	  OF_CYCLES("(stall_issue - stall_issue_empty)")},
	 {COST_OF_CYCLES, 1, BACK_END}},
	{STALLS("load", "Load", "stalled on a load"),
	 .formulas = {OF_CYCLES("stall_backend_ld"), OF_CYCLES("ld_dep_stall")}},
	{STALLS("store", "Store", "stalled on a store"),
	 .formulas = {OF_CYCLES("stall_backend_st"), OF_CYCLES("st_dep_stall")}},
	{STALLS("data", "Result", "waiting for a result"),
	 {OF_CYCLES("data-stall")},
	 {COST_OF_CYCLES, 1, "waiting for earlier instructions' results, above all of loads",
	  FIND_MEMORY}},
	{STALLS("dcache-full", "Buffer", "waiting for a cache buffer"),
	 {OF_CYCLES("dcache-full-stall"), OF_CYCLES("lsu-full-stall")},
	 {COST_OF_CYCLES, 1, "waiting for room in the data cache's buffers", "record -M cache"}},

	{"cpus-utilized", "CPUs", UNIT_RATIO, "CPUs utilized", USED_BESIDE | USED_IN_COUNTS,
	 .formulas = {"task-clock / " METRIC_ELAPSED}},
	{"clock-rate", "GHz", UNIT_GHZ, "GHz", USED_BESIDE, .formulas = {"cycles / task-clock"}},
	{"instructions-per-cycle", "IPC", UNIT_RATIO, "instructions per cycle",
	 IN_IPC | IN_STALLS | IN_HINTS | IN_CACHE | IN_TLB | IN_BRANCH | USED_BESIDE |
		 USED_AS_EXTRA,
	 .formulas = {"instructions / cycles"}},

	{MISSES("l1d", "L1D/ki", "L1 data misses"),
	 IN_CACHE | IN_HINTS,
	 {PER_THOUSAND("l1d_cache_refill"), PER_THOUSAND("L1-dcache-load-misses")},
	 MISSING(10, "data that misses the level 1 cache", "cache")},
	{RATE("l1d", "L1D%", "L1 data accesses", IN_CACHE),
	 .formulas = {SHARE("l1d_cache_refill", "l1d_cache")}},
	{RATE("l1d-load", "L1D%", "L1 data loads", IN_CACHE),
	 .formulas = {SHARE("L1-dcache-load-misses", "L1-dcache-loads")}},
	{MISSES("l1i", "L1I/ki", "L1 instruction misses"),
	 IN_CACHE | IN_HINTS,
	 {PER_THOUSAND("l1i_cache_refill")},
	 MISSING(10, "code that misses the level 1 cache", "cache")},
	{RATE("l1i", "L1I%", "L1 instruction fetches", IN_CACHE),
	 .formulas = {SHARE("l1i_cache_refill", "l1i_cache")}},
	{MISSES("l2", "L2/ki", "L2 misses"),
	 IN_CACHE | IN_HINTS,
	 {PER_THOUSAND("l2d_cache_refill")},
	 MISSING(50, "misses of the level 2 cache", "cache")},
	{RATE("l2", "L2%", "L2 accesses", IN_CACHE),
	 .formulas = {SHARE("l2d_cache_refill", "l2d_cache")}},
	{RATE("l3", "L3%", "L3 accesses", 0), .formulas = {SHARE("l3d_cache_refill", "l3d_cache")}},
	{MISSES("llc-load", "LLC/ki", "last-level load misses"),
	 IN_CACHE,
	 {PER_THOUSAND("ll_cache_miss_rd")},
	 MISSING(200, "loads that miss every cache", "cache")},
	{RATE("llc-load", "LLC%", "last-level loads", IN_CACHE),
	 .formulas = {SHARE("ll_cache_miss_rd", "ll_cache_rd")}},
	{RATE("cache", "Cache%", "cache references", 0),
	 .formulas = {SHARE("cache-misses", "cache-references")}},

	{MISSES("dtlb", "DTLB/ki", "data TLB misses"),
	 IN_TLB | IN_HINTS,
	 {PER_THOUSAND("l1d_tlb_refill")},
	 MISSING(5, "data that misses the TLB", "tlb")},
	{RATE("dtlb", "DTLB%", "data TLB look-ups", IN_TLB),
	 .formulas = {SHARE("l1d_tlb_refill", "l1d_tlb"), SHARE("dtlb-miss", "dcache-access")}},
	{MISSES("dtlb-walk", "DWalk/ki", "walks for data"),
	 IN_TLB,
	 {PER_THOUSAND("dtlb_walk")},
	 MISSING(40, "page table walks for data", "tlb")},
	{MISSES("itlb", "ITLB/ki", "instruction TLB misses"),
	 IN_TLB,
	 {PER_THOUSAND("l1i_tlb_refill")},
	 MISSING(5, "code that misses the TLB", "tlb")},
	{RATE("itlb", "ITLB%", "instruction TLB look-ups", IN_TLB),
	 .formulas = {SHARE("l1i_tlb_refill", "l1i_tlb")}},
	{MISSES("itlb-walk", "IWalk/ki", "walks for code"),
	 IN_TLB,
	 {PER_THOUSAND("itlb_walk")},
	 MISSING(40, "page table walks for code", "tlb")},

	{MISSES("branch", "BrMiss/ki", "mispredictions"),
	 IN_BRANCH | IN_HINTS,
	 {PER_THOUSAND("br_mis_pred_retired"), PER_THOUSAND("br_mis_pred"),
	  PER_THOUSAND("branch-miss")},
	 MISSING(12, "branches that are predicted wrongly", "branch")},
	/* On ARM, `branches` are completed ones, but `branch-misses` include discarded ones. */
	{RATE("branch", "BrMiss%", "branches", IN_BRANCH),
	 .formulas = {SHARE("br_mis_pred_retired", "br_retired"), SHARE("br_mis_pred", "br_pred"),
		      SHARE("branch-miss", "branch"),
		      NOT_ARCHITECTED SHARE("branch-misses", "branches")}},

	{MIX("load", "Load", "loads"),
	 {SHARE("ld_spec", "inst_spec"), SHARE("ld_retired", "instructions")},
	 COMMONEST("loads")},
	{MIX("store", "Store", "stores"),
	 {SHARE("st_spec", "inst_spec"), SHARE("st_retired", "instructions")},
	 COMMONEST("stores")},
	{MIX("integer", "Int", "integer operations"),
	 {ON_NEOVERSE_N3 SHARE("(dp_spec - dsb_spec)", "inst_spec"), SHARE("dp_spec", "inst_spec")},
	 COMMONEST("integer operations")},
	{MIX("branch", "Branch", "branches"),
	 {SHARE("(br_immed_spec + br_indirect_spec)", "inst_spec"),
	  SHARE("pc_write_spec", "inst_spec"), SHARE("pc_write_retired", "instructions"),
	  SHARE("branch", "instructions"), SHARE("branches", "instructions")},
	 COMMONEST("branches")},
	{MIX("float", "Float", "scalar floating point"),
	 {SHARE("vfp_spec", "inst_spec")},
	 COMMONEST("scalar floating-point operations")},
	{MIX("simd", "NEON", "NEON operations"),
	 {SHARE("ase_spec", "inst_spec")},
	 COMMONEST("NEON operations")},
	{MIX("sve", "SVE", "SVE operations"),
	 {SHARE("sve_inst_spec", "inst_spec")},
	 COMMONEST("SVE operations")},
	{MIX("crypto", "Crypto", "cryptographic operations"),
	 {SHARE("crypto_spec", "inst_spec")},
	 COMMONEST("cryptographic operations")},

	{"faults-pki",
	 "Faults/ki",
	 UNIT_PER_THOUSAND,
	 "page faults per thousand instructions",
	 IN_FAULTS,
	 {PER_THOUSAND("page-faults")},
	 MISSING(2000, "page faults", "faults")},
	{"faults-per-ms", "Faults/ms", UNIT_PER_MS, "page faults per ms of CPU time", IN_FAULTS,
	 .formulas = {"1000000 * page-faults / task-clock"}},
	{0},
};

_Static_assert(COUNT_OF(metric_kinds) <= MOST_METRICS, "rows have room for that many");

bool metric_is_slot_share(const struct metric *metric)
{
	return metric->kind->uses & IN_SLOTS;
}

const char *slot_correction_event(const struct metric_core *core)
{
	if (core->table && core->table->slots.counts_flushes)
		return "stall_frontend_flush";
	return core->table && core->table->slots.frontend_penalty ? "br_mis_pred" : NULL;
}

/* " - 3 * br_mis_pred / cycles", or nothing. */
static struct short_text correction(char sign, unsigned weight, const char *event)
{
	struct short_text text = {""};

	if (event && weight == 1)
		snprintf(text.text, sizeof(text.text), " %c %s / cycles", sign, event);
	else if (event && weight)
		snprintf(text.text, sizeof(text.text), " %c %u * %s / cycles", sign, weight, event);
	return text;
}

/* The share of all slots that an event counts. */
static struct short_text of_slots(const char *event, unsigned excess, unsigned slots)
{
	struct short_text text;

	if (excess)
		snprintf(text.text, sizeof(text.text), "(%s - %u * cycles) / (%u * cycles)", event,
			 excess, slots);
	else
		snprintf(text.text, sizeof(text.text), "%s / (%u * cycles)", event, slots);
	return text;
}

static void write_slot_formula(const char *name, const struct event_supply *supply, char *formula,
			       size_t size)
{
	const struct metric_core *core = &supply->core;
	struct slot_method method = core->table ? core->table->slots : (struct slot_method){0};
	const char *event = slot_correction_event(core);
	unsigned front = method.counts_flushes ? 1 : method.frontend_penalty;
	struct short_text unused = of_slots("stall_slot", method.excess, core->slots);

	if (event && !formula_is_supplied(event, supply))
		event = NULL;
	if (!strcmp(name, "retiring"))
		snprintf(formula, size, "100 * op_retired / op_spec * (1 - %s)", unused.text);
	else if (!strcmp(name, "bad-speculation"))
		snprintf(formula, size, "100 * ((1 - op_retired / op_spec) * (1 - %s)%s)",
			 unused.text, correction('+', front + method.backend_penalty, event).text);
	else if (!strcmp(name, "frontend-bound"))
		snprintf(formula, size, "100 * (%s%s)",
			 of_slots("stall_slot_frontend", method.excess, core->slots).text,
			 correction('-', front, event).text);
	else
		snprintf(formula, size, "100 * (%s%s)",
			 of_slots("stall_slot_backend", 0, core->slots).text,
			 correction('-', method.backend_penalty, event).text);
}

/* Without its mark, or NULL if it is not for this core. */
static const char *unmark(const char *formula, const struct core_table *table)
{
	if (text_starts_with(formula, NOT_ARCHITECTED))
		return table && table->common ? NULL : formula + 1;
	if (text_starts_with(formula, ON_NEOVERSE_N3))
		return table == core_table_named("neoverse-n3") ? formula + 1 : NULL;
	return formula;
}

bool metric_bind(const struct metric_kind *kind, const struct event_supply *supply,
		 const char *first_event, struct metric *metric)
{
	*metric = (struct metric){.kind = kind};
	if (kind->uses & IN_SLOTS) {
		char formula[sizeof(metric->formula)];

		write_slot_formula(kind->name, supply, formula, sizeof(formula));
		return supply->core.slots && formula_bind(formula, supply, metric);
	}
	for (size_t i = 0; i < COUNT_OF(kind->formulas) && kind->formulas[i]; i++) {
		const char *formula = unmark(kind->formulas[i], supply->core.table);

		if (formula && (!first_event || formula_starts_with(formula, first_event)) &&
		    formula_bind(formula, supply, metric))
			return true;
	}
	return false;
}
