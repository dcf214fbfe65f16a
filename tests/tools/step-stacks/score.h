/* Compares the unwinder's chains with the shadow stack, and keeps count. */
#pragma once

#include "process.h"
#include "shadow.h"

/* Worse ones come later. */
enum verdict {
	VERDICT_TRUE,
	VERDICT_TRUNCATED,
	VERDICT_INVENTED, /* marked as truncated, but one of its frames is false */
	VERDICT_WRONG,	  /* and passed off as whole */
	VERDICT_COUNT
};

struct finding {
	struct frame pc;
	enum verdict verdict;
	enum stack_end end;
	size_t depth;			    /* at which the chains part */
	struct frame last, expected, found; /* the last true frame, and the next; zero if none */
	uint64_t steps;
};

struct score {
	bool ends_at_main; /* a chain may then be whole without the frames above main */
	ARRAY(struct finding) pending, by_pc;
	struct map pc_numbers; /* index into `by_pc`, + 1 */
	uint64_t steps[VERDICT_COUNT], unscored;
};

/* Judges the target as it is now. The verdict is pending until its function calls or returns. */
void score_judge(struct score *score, struct process *process, const struct shadow *shadow);
void score_settle(struct score *score, enum progress progress);

/* Returns the percentage of steps that were true. */
double score_print(struct score *score, const struct process *process, size_t max_findings);

void score_free(struct score *score);
