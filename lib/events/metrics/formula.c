#include "formula.h"

#include <ctype.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "model/generic_events.h"

#define NAME_SIZE sizeof(((struct metric_event *)NULL)->name)
/* Counters do not start and stop at one instant, so a share can overshoot a little. */
#define PERCENT_SLACK 1.0

/* The name that formulas use, then those of XScale's table and the kernel's generic ones. */
static const char *const synonyms[][3] = {
	{"cycles", "cpu_cycles"},
	{"instructions", "inst_retired", "instruction"},
	{"task-clock", "cpu-clock"},
	{"br_mis_pred", "branch-misses"},
	{"l1d_cache", "dcache-access"},
	{"l1d_cache_refill", "dcache-miss"},
	{"l1i_cache", "L1-icache-loads"},
	{"l1i_cache_refill", "icache-miss", "L1-icache-load-misses"},
	{"ll_cache_rd", "LLC-loads"},
	{"ll_cache_miss_rd", "LLC-load-misses"},
	{"l1d_tlb", "dTLB-loads"},
	{"l1d_tlb_refill", "dtlb-miss", "dTLB-load-misses"},
	{"l1i_tlb", "iTLB-loads"},
	{"l1i_tlb_refill", "itlb-miss", "iTLB-load-misses"},
	{"stall_frontend", "icache-no-deliver", "stalled-cycles-frontend"},
	{"stall_backend", "stalled-cycles-backend"},
};

static const char *usual_name(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(synonyms); i++)
		for (size_t j = 1; j < COUNT_OF(*synonyms) && synonyms[i][j]; j++)
			if (!strcmp(synonyms[i][j], name))
				return synonyms[i][0];
	return name;
}

bool metric_events_match(const char *a, const char *b)
{
	return a && b && !strcmp(usual_name(a), usual_name(b));
}

bool metric_event_is_software(const char *name)
{
	struct generic_event event;

	return generic_event_find(name, &event) && event.type == PERF_TYPE_SOFTWARE;
}

bool metric_has_software_event(const struct metric *metric)
{
	for (size_t i = 0; i < metric->event_count; i++)
		if (metric_event_is_software(metric->events[i].name))
			return true;
	return false;
}

static const char *supplied_name(const struct event_supply *supply, const char *name)
{
	if (supply->has(supply->context, name))
		return name;
	for (size_t i = 0; i < COUNT_OF(synonyms); i++)
		for (size_t j = 1; j < COUNT_OF(*synonyms) && synonyms[i][j]; j++)
			if (!strcmp(synonyms[i][0], name) &&
			    supply->has(supply->context, synonyms[i][j]))
				return synonyms[i][j];
	return NULL;
}

bool formula_is_supplied(const char *event, const struct event_supply *supply)
{
	return supplied_name(supply, event);
}

static const char *take_name(const char *at, char name[NAME_SIZE])
{
	size_t length = strcspn(at, " )");

	snprintf(name, NAME_SIZE, "%.*s", (int)length, at);
	return at + length;
}

bool formula_starts_with(const char *formula, const char *event)
{
	char name[NAME_SIZE];

	take_name(formula + strspn(formula, "0123456789 *("), name);
	return metric_events_match(name, event);
}

/* `event_count` if it is not among them. */
static size_t event_index(const struct metric *metric, const char *name)
{
	size_t index = 0;

	while (index < metric->event_count && strcmp(metric->events[index].name, name) != 0)
		index++;
	return index;
}

bool formula_bind(const char *formula, const struct event_supply *supply, struct metric *metric)
{
	char name[NAME_SIZE];
	size_t size = 0;
	bool divides = false;

	metric->event_count = 0;
	for (const char *at = formula; *at;) {
		if (!isalpha((unsigned char)*at)) {
			divides |= *at == '/';
			metric->formula[size++] = *at++;
			continue;
		}
		at = take_name(at, name);

		const char *supplied = supplied_name(supply, name);

		if (!supplied)
			return false;

		size_t index = event_index(metric, supplied);

		if (index == metric->event_count) {
			metric->events[metric->event_count++].is_divisor = false;
			snprintf(metric->events[index].name, NAME_SIZE, "%s", supplied);
		}
		/* No formula divides by more than one event at a time. */
		metric->events[index].is_divisor |= divides;
		divides = false;
		size += (size_t)snprintf(metric->formula + size, sizeof(metric->formula) - size,
					 "%s", supplied);
	}
	metric->formula[size] = '\0';
	return true;
}

struct formula_evaluation {
	const char *at;
	const struct metric *metric;
	const double *counts;
};

static bool accept(struct formula_evaluation *evaluation, char wanted)
{
	evaluation->at += strspn(evaluation->at, " ");
	if (*evaluation->at != wanted)
		return false;
	evaluation->at++;
	return true;
}

static double sum(struct formula_evaluation *evaluation);

/* NOLINTBEGIN(misc-no-recursion): as deep as a formula's parentheses */
static double operand(struct formula_evaluation *evaluation)
{
	char name[NAME_SIZE];

	if (accept(evaluation, '(')) {
		double value = sum(evaluation);

		accept(evaluation, ')');
		return value;
	}
	evaluation->at = take_name(evaluation->at, name);
	if (isdigit((unsigned char)*name))
		return strtod(name, NULL);
	return evaluation->counts[event_index(evaluation->metric, name)];
}

static double product(struct formula_evaluation *evaluation)
{
	for (double value = operand(evaluation);;) {
		if (accept(evaluation, '*'))
			value *= operand(evaluation);
		else if (accept(evaluation, '/'))
			value /= operand(evaluation);
		else
			return value;
	}
}

static double sum(struct formula_evaluation *evaluation)
{
	for (double value = product(evaluation);;) {
		if (accept(evaluation, '+'))
			value += product(evaluation);
		else if (accept(evaluation, '-'))
			value -= product(evaluation);
		else
			return value;
	}
}
/* NOLINTEND(misc-no-recursion) */

const char *metric_evaluate(const struct metric *metric, const double *counts, double *value)
{
	*value = NAN;
	for (size_t i = 0; i < metric->event_count; i++)
		if (metric->events[i].is_divisor && counts[i] <= 0)
			return "it divides by a count of 0";

	double result = sum(&(struct formula_evaluation){metric->formula, metric, counts});
	double most = metric->kind->unit == UNIT_PERCENT ? 100 : INFINITY;

	if (!(result >= -PERCENT_SLACK && result <= most + PERCENT_SLACK))
		return result < 0 ? "it comes out below 0, so its counts do not fit together"
				  : "it comes out above 100%, so its counts do not fit together";
	*value = fmin(fmax(result, 0), most);
	return NULL;
}

double metric_error(const struct metric *metric, const double *counts, const double *variances)
{
	double value = sum(&(struct formula_evaluation){metric->formula, metric, counts}),
	       variance = 0;

	for (size_t i = 0; i < metric->event_count; i++) {
		double moved[MOST_METRIC_EVENTS];

		memcpy(moved, counts, metric->event_count * sizeof(*moved));
		moved[i] += sqrt(variances[i]);
		variance += pow(sum(&(struct formula_evaluation){metric->formula, metric, moved}) -
					value,
				2);
	}
	return sqrt(variance);
}

const char *metric_unit_name(enum metric_unit unit)
{
	static const char *const names[] = {"ratio", "percent", "GHz", "per-thousand-instructions",
					    "per-ms"};

	return names[unit];
}
