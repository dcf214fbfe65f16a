#include "profile/metrics.h"

#include <string.h>

/* Each list holds the generic name, then those of the architected and the XScale tables. */
#define CLOCKS "task-clock", "cpu-clock"
#define CYCLES "cycles", "cpu_cycles"
#define INSTRUCTIONS "instructions", "inst_retired", "instruction"

struct formula {
	const char *name, *unit, *label;
	const char *part[4], *whole[4]; /* without `whole`, the elapsed time */
};

#define RATE(name, label) name, "percent", "% " label

static const struct formula formulas[] = {
	{"cpus-utilized", "ratio", "CPUs utilized", {CLOCKS}, {NULL}},
	{"clock-rate", "GHz", "GHz", {CYCLES}, {CLOCKS}},
	{"instructions-per-cycle", "ratio", "instructions per cycle", {INSTRUCTIONS}, {CYCLES}},
	{RATE("branch-miss-rate", "of branches"),
	 {"branch-misses", "br_mis_pred", "br_mis_pred_retired", "branch-miss"},
	 {"branches", "br_pred", "br_retired", "branch"}},
	{RATE("cache-miss-rate", "of cache references"), {"cache-misses"}, {"cache-references"}},
	{RATE("l1d-miss-rate", "of L1 data accesses"),
	 {"l1d_cache_refill", "dcache-miss"},
	 {"l1d_cache", "dcache-access"}},
	{RATE("l1d-load-miss-rate", "of L1 data loads"),
	 {"L1-dcache-load-misses"},
	 {"L1-dcache-loads"}},
	{RATE("l1i-miss-rate", "of L1 instruction fetches"),
	 {"L1-icache-load-misses", "l1i_cache_refill"},
	 {"L1-icache-loads", "l1i_cache"}},
	{RATE("l2-miss-rate", "of L2 accesses"), {"l2d_cache_refill"}, {"l2d_cache"}},
	{RATE("l3-miss-rate", "of L3 accesses"), {"l3d_cache_refill"}, {"l3d_cache"}},
	{RATE("llc-load-miss-rate", "of last-level loads"),
	 {"LLC-load-misses", "ll_cache_miss_rd"},
	 {"LLC-loads", "ll_cache_rd"}},
	{RATE("dtlb-miss-rate", "of data TLB look-ups"),
	 {"dTLB-load-misses", "l1d_tlb_refill", "dtlb-miss"},
	 {"dTLB-loads", "l1d_tlb", "dcache-access"}},
	{RATE("itlb-miss-rate", "of instruction TLB look-ups"),
	 {"iTLB-load-misses", "l1i_tlb_refill"},
	 {"iTLB-loads", "l1i_tlb"}},
	{RATE("frontend-stall-share", "of cycles stalled in the front end"),
	 {"stalled-cycles-frontend", "stall_frontend", "icache-no-deliver"},
	 {CYCLES}},
	{RATE("backend-stall-share", "of cycles stalled in the back end"),
	 {"stalled-cycles-backend", "stall_backend"},
	 {CYCLES}},
	{RATE("data-stall-share", "of cycles waiting for a result"), {"data-stall"}, {CYCLES}},
	{RATE("dcache-full-stall-share", "of cycles waiting for a cache buffer"),
	 {"dcache-full-stall"},
	 {CYCLES}},
};

static bool is_one_of(const struct count *count, const char *const names[4])
{
	for (size_t i = 0; count->canonical && count_has_value(count) && i < 4 && names[i]; i++)
		if (!strcmp(count->canonical, names[i]))
			return true;
	return false;
}

static bool is_same_place(const struct count *a, const struct count *b)
{
	return a->cpu == b->cpu && a->tid == b->tid;
}

/* A clock counts kernel time whatever its scope, so it pairs only with what does too. */
static bool can_pair(const struct count *part, const struct count *whole)
{
	return part->core_type == whole->core_type && part->pmu == whole->pmu &&
	       part->scope == (whole->counts_ns ? SCOPE_ALL : whole->scope);
}

static double find_whole(const struct counts *counts, const struct count *part,
			 const struct formula *formula)
{
	const struct count *row = part, *last = array_last(&counts->rows);

	while (row > counts->rows.items && is_same_place(row - 1, part))
		row--;
	for (; row <= last && is_same_place(row, part); row++)
		if (can_pair(part, row) && is_one_of(row, formula->whole))
			return row->mean;
	return 0;
}

bool metric_of(const struct count_series *series, const struct count *count, struct metric *metric)
{
	for (const struct formula *formula = formulas; formula < formulas + COUNT_OF(formulas);
	     formula++) {
		if (!is_one_of(count, formula->part))
			continue;

		double whole = formula->whole[0] ? find_whole(&series->counts, count, formula)
						 : series->elapsed_ns;

		if (whole <= 0)
			return false;
		*metric = (struct metric){formula->name, formula->unit, formula->label,
					  count->mean / whole};
		if (!strcmp(formula->unit, "percent"))
			metric->value *= 100;
		return true;
	}
	return false;
}
