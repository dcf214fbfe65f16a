/* The elapsed time of both sides, and whether their weights can be compared as they are. */
#include "diff_time.h"

#include "base/clock.h"

/* Off the CPU, a run varies by this much for no reason of its own. */
#define NOTABLE_PERCENT 25
#define NOTABLE_NS (100.0 * NS_PER_MS)

struct means {
	double elapsed, kept, off_cpu;
	bool is_known;
};

static struct means means_of(const struct diff_tables *tables, enum side side)
{
	struct means sum = {.is_known = true};
	double runs = 0;

	array_for_each(run, &tables->runs) {
		if (run->side != side)
			continue;
		runs++;
		sum.elapsed += run->elapsed_ns;
		sum.kept += run->kept_ns;
		sum.off_cpu += MAX(run->elapsed_ns - run->cpu_ns, 0);
		sum.is_known &= run->elapsed_ns > 0;
	}
	return runs && sum.is_known ? (struct means){sum.elapsed / runs, sum.kept / runs,
						     sum.off_cpu / runs, true}
				    : (struct means){0};
}

void diff_settle_time(struct diff *diff)
{
	struct diff_tables *tables = diff->tables;
	struct means old = means_of(tables, SIDE_OLD), new = means_of(tables, SIDE_NEW);
	bool any_chosen = false, all_kept = true;

	diff->sides[SIDE_OLD].elapsed_ns = old.elapsed;
	diff->sides[SIDE_NEW].elapsed_ns = new.elapsed;
	array_for_each(run, &tables->runs) {
		any_chosen |= run->duration_chosen;
		all_kept &= run->kept_ns > 0;
	}
	diff->rate_ns = any_chosen && all_kept ? old.kept : 0;
	array_for_each(run, &tables->runs)
		run->scale = diff->rate_ns ? diff->rate_ns / run->kept_ns : 1;

	double longer = MIN(new.elapsed - old.elapsed, new.off_cpu - old.off_cpu);

	if (!any_chosen && old.is_known &&
	    longer > MAX(NOTABLE_NS, old.elapsed * NOTABLE_PERCENT / 100))
		WARN(&diff->warnings, elapsed_grew, FIGURE(old, (uint64_t)old.elapsed),
		     FIGURE(new, (uint64_t) new.elapsed), FIGURE(of_counts, diff->of_counts));
}
