#include "score.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "go_program.h"

static bool has_main(const struct process *process)
{
	array_for_each(frame, &process->frames) {
		const struct symbol *function = process_function(process, *frame);

		if (function && function->name &&
		    (!strcmp(function->name, "main") || strstr(function->name, "libc_start_")))
			return true;
	}
	return false;
}

/* Innermost first; zero past the end. */
static struct frame true_frame(struct process *process, const struct shadow *shadow, size_t depth)
{
	size_t calls = shadow->calls.count;

	if (depth > calls)
		return (struct frame){0};
	return process_locate(process, depth ? shadow->calls.items[calls - depth].return_address
					     : process->target->now.pc);
}

void score_judge(struct score *score, struct process *process, const struct shadow *shadow)
{
	const struct frames *frames = &process->frames;
	struct finding finding = {.pc = true_frame(process, shadow, 0), .steps = 1};

	finding.end = process_unwind(process);
	for (;; finding.depth++) {
		finding.expected = true_frame(process, shadow, finding.depth);
		finding.found = finding.depth < frames->count ? frames->items[finding.depth]
							      : (struct frame){0};
		if (finding.depth == frames->count ||
		    finding.found.module != finding.expected.module ||
		    finding.found.address != finding.expected.address)
			break;
		finding.last = finding.found;
	}

	bool all_are_true = finding.depth == frames->count;

	if (stack_end_is_truncated(finding.end))
		finding.verdict = all_are_true ? VERDICT_TRUNCATED : VERDICT_INVENTED;
	else if (!all_are_true || (finding.depth <= shadow->calls.count &&
				   !(score->ends_at_main && has_main(process)) &&
				   !go_program_is_scheduling(process)))
		finding.verdict = VERDICT_WRONG;
	array_push(&score->pending, finding);
}

/* Each pc keeps its worst verdict. */
static void count(struct score *score, const struct finding *finding)
{
	uint64_t key = finding->pc.address << 8 | finding->pc.module;
	uint64_t number = map_get(&score->pc_numbers, key);

	score->steps[finding->verdict]++;
	if (!number) {
		array_push(&score->by_pc, *finding);
		map_set(&score->pc_numbers, key, score->by_pc.count);
	} else if (score->by_pc.items[number - 1].verdict < finding->verdict) {
		score->by_pc.items[number - 1] = *finding;
	} else if (score->by_pc.items[number - 1].verdict == finding->verdict) {
		score->by_pc.items[number - 1].steps++;
	}
}

void score_settle(struct score *score, enum progress progress)
{
	if (progress == WENT_ON)
		return;
	array_for_each(finding, &score->pending) {
		if (progress == JUMPED_OUT)
			score->unscored++;
		else
			count(score, finding);
	}
	score->pending.count = 0;
}

static double print_counts(const uint64_t *counts, const char *unit)
{
	uint64_t total = 0;

	for (int i = 0; i < VERDICT_COUNT; i++)
		total += counts[i];

	double percent = total ? 100.0 * counts[VERDICT_TRUE] / total : 0;

	printf("%" PRIu64 " %s: %.2f%% true, %" PRIu64 " truncated, %" PRIu64 " invented, %" PRIu64
	       " wrong\n",
	       total, unit, percent, counts[VERDICT_TRUNCATED], counts[VERDICT_INVENTED],
	       counts[VERDICT_WRONG]);
	return percent;
}

static void print_next_frame(const struct process *process, const char *label, struct frame frame)
{
	printf(", %s ", label);
	if (frame.module)
		process_print_frame(process, frame);
	else
		printf("nothing");
}

static void print_finding(const struct process *process, const struct finding *finding)
{
	static const char *const verdicts[] = {"true", "truncated", "invented", "wrong"};

	printf("  %s x%" PRIu64 " at ", verdicts[finding->verdict], finding->steps);
	process_print_frame(process, finding->pc);
	printf(": end %d", finding->end);
	if (finding->depth > 1)
		print_next_frame(process, "after", finding->last);
	if (finding->verdict != VERDICT_TRUNCATED) {
		print_next_frame(process, "found", finding->found);
		print_next_frame(process, "not", finding->expected);
	}
	putchar('\n');
}

static int worst_first(const void *first, const void *second)
{
	const struct finding *a = first, *b = second;

	if (a->verdict != b->verdict)
		return COMPARE(b->verdict, a->verdict);
	return a->steps != b->steps ? COMPARE(b->steps, a->steps)
				    : COMPARE(a->pc.address, b->pc.address);
}

/* A frame that stops the walk does so for every pc below it: once is enough. */
static bool repeats_earlier(const struct finding *earliest, const struct finding *finding)
{
	for (; earliest < finding; earliest++) {
		if (earliest->verdict == finding->verdict &&
		    earliest->last.module == finding->last.module &&
		    earliest->last.address == finding->last.address)
			return true;
	}
	return false;
}

double score_print(struct score *score, const struct process *process, size_t max_findings)
{
	uint64_t pcs[VERDICT_COUNT] = {0};

	array_sort(&score->by_pc, worst_first);
	array_for_each(finding, &score->by_pc) {
		pcs[finding->verdict]++;
		if (finding->verdict != VERDICT_TRUE && max_findings &&
		    !repeats_earlier(score->by_pc.items, finding)) {
			print_finding(process, finding);
			max_findings--;
		}
	}
	if (score->unscored)
		printf("%" PRIu64 " steps inside a long jump were not scored\n", score->unscored);
	print_counts(pcs, "addresses");
	return print_counts(score->steps, "steps");
}

void score_free(struct score *score)
{
	array_free(&score->pending);
	array_free(&score->by_pc);
	map_free(&score->pc_numbers, NULL);
}
