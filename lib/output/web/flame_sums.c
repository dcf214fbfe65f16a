#include "flame_sums.h"

#include <math.h>

#include "base/text.h"
#include "profile/quality.h"

#define FEW_SAMPLES 4 /* chance alone can keep so few out of another recording */

static void add_amount(struct flame_amount *sum, uint64_t samples, uint64_t weight)
{
	sum->samples += samples;
	sum->weight += weight;
}

struct flame_amount *flame_sum_nodes(const struct flame_graph *graph, enum side side)
{
	struct flame_amount *sums = must_calloc(graph->nodes.count, sizeof(*sums));

	for (uint32_t i = 0; i < graph->rows[side].count; i++) {
		const struct flame_row *row = flame_row(graph, side, i);

		add_amount(&sums[row->node], row->samples, row->weight);
	}
	for (uint32_t node = graph->nodes.count; --node;)
		add_amount(&sums[flame_node(graph, node)->parent], sums[node].samples,
			   sums[node].weight);
	return sums;
}

static double variance(struct flame_amount amount)
{
	return amount.samples ? (double)amount.weight * amount.weight / amount.samples : 0;
}

int flame_change_level(struct flame_amount old, struct flame_amount new)
{
	double change = (double)new.weight - old.weight;

	if (fabs(change) <= 2 * sqrt(variance(new) + variance(old)))
		return 0;

	double share = fabs(change) / MAX(new.weight, old.weight);
	int level = 1 + (share > 0.1) + (share > 0.25) + (share > 0.5);

	return change > 0 ? level : -level;
}

const char *flame_title(const struct flame_graph *graph)
{
	const struct run *run = &graph->profile->recording->runs.items[0];

	return graph->options->title ?: run->command ?: run->path;
}

static struct short_text format_weight(const struct flame_graph *graph, uint64_t weight)
{
	const struct event *event = &graph->profile->recording->events.items[graph->options->event];

	return event->counts_ns ? format_duration(weight) : format_count(weight);
}

static void summarize_change(const struct flame_graph *graph, struct buffer *text)
{
	AUTO_FREE struct flame_amount *old = flame_sum_nodes(graph, SIDE_OLD);
	AUTO_FREE struct flame_amount *new = flame_sum_nodes(graph, SIDE_NEW);
	const char *old_path = graph->options->old->recording->runs.items[0].path;
	uint64_t gone = 0;

	if (!old->weight) {
		buffer_printf(text, "; %s has no samples to compare with", old_path);
		return;
	}
	for (uint32_t node = 1; node < graph->nodes.count; node++) {
		if (old[node].samples > FEW_SAMPLES &&
		    !new[node].samples &&new[flame_node(graph, node)->parent].samples)
			gone += old[node].weight;
	}
	buffer_printf(text, "; %+.1f%% from %s in %s", 100.0 * new->weight / old->weight - 100,
		      format_weight(graph, old->weight).text, old_path);
	if (gone)
		buffer_printf(text, ", of which %.1f%% was in calls that are gone",
			      100.0 * gone / old->weight);
}

char *flame_summary(const struct flame_graph *graph)
{
	const struct recording *recording = graph->profile->recording;
	uint32_t event = graph->options->event;
	const struct profile_totals *totals = &graph->profile->totals.items[event];
	AUTO_BUFFER struct buffer text = {0};

	if (!totals->kept_samples)
		return quality_explain_empty(graph->profile, event);
	buffer_printf(&text, "%s", format_count(totals->kept_samples).text);
	if (totals->recorded_samples > totals->kept_samples)
		buffer_printf(&text, " of %s", format_count(totals->recorded_samples).text);
	buffer_printf(&text, " samples of %s", recording->events.items[event].name);
	if (recording->runs.count > 1)
		buffer_printf(&text, " from %zu recordings", recording->runs.count);
	else if (arch_id_name(recording->runs.items[0].arch))
		buffer_printf(&text, " on %s", arch_id_name(recording->runs.items[0].arch));
	if (totals->kept_weight != totals->kept_samples)
		buffer_printf(&text, ", %s in all", format_weight(graph, totals->kept_weight).text);
	if (graph->options->old)
		summarize_change(graph, &text);
	return must_strdup(buffer_text(&text));
}
