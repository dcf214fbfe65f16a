#include "output/event_list.h"

#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "output/json.h"

#define NAME_WIDTH 26

static struct short_text format_code(uint64_t code)
{
	struct short_text hex;

	snprintf(hex.text, sizeof(hex.text), "0x%02" PRIx64, code);
	return hex;
}

static void print_entry(const struct terminal *terminal, const struct listed_event *entry)
{
	AUTO_FREE char *name = text_escape(entry->name);
	const char *use = entry->can_sample ? "count, sample" : entry->can_count ? "count" : "-";

	terminal_style(terminal, entry->can_count ? STYLE_PLAIN : STYLE_FAINT);
	fprintf(terminal->out, "  %-*s %-7s %-*s", NAME_WIDTH, name, format_code(entry->code).text,
		entry->description ? 15 : 0, use);
	text_print(terminal->out, entry->description ? entry->description : "");
	if (entry->alias)
		fprintf(terminal->out, " (also %s)", entry->alias);
	if (entry->needs_cpus)
		fputs(" (with -a or -C)", terminal->out);
	terminal_style(terminal, STYLE_PLAIN);
	fputc('\n', terminal->out);
}

static bool has_same_reason(const struct listed_event *a, const struct listed_event *b)
{
	return a->can_count == b->can_count && !text_compare(a->reason, b->reason);
}

/* Says once what holds for `first` and those like it, unless one before it has. */
static void print_reason(const struct terminal *terminal, const struct listed_event *start,
			 const struct listed_event *first, const struct listed_event *end)
{
	AUTO_BUFFER struct buffer names = {0};
	ptrdiff_t count = 0;

	for (const struct listed_event *entry = start; entry < end; entry++) {
		if (!has_same_reason(entry, first))
			continue;
		if (entry < first)
			return;
		buffer_printf(&names, "%s%s", count++ ? ", " : "", entry->name);
	}
	if (count == end - start)
		terminal_paragraph(terminal, STYLE_WARNING, "  %s: %s",
				   first->can_count ? "Not for sampling" : "Not available",
				   first->reason);
	else
		terminal_paragraph(terminal, STYLE_WARNING, "  Cannot %s %s: %s",
				   first->can_count ? "sample" : "count", buffer_text(&names),
				   first->reason);
}

static void print_pmu(const struct terminal *terminal, const struct listed_event *start,
		      const struct listed_event *end, bool in_full)
{
	fputc('\n', terminal->out);
	terminal_paragraph(terminal, STYLE_HEADING, "%s", start->pmu);
	for (const struct listed_event *entry = start; entry < end; entry++)
		if (entry->can_count || in_full || strcmp(entry->pmu, "cache") != 0)
			print_entry(terminal, entry);
	for (const struct listed_event *entry = start; entry < end; entry++)
		if (entry->reason)
			print_reason(terminal, start, entry, end);
}

static const char *describe_group(const char *name)
{
	const char *description = NULL;

	for (size_t i = 0; text_compare(metric_group_at(i, &description), name); i++)
		continue;
	return description;
}

static void print_metrics(const struct terminal *terminal, const struct event_catalog *catalog)
{
	array_for_each(listed, &catalog->metrics) {
		const struct metric *metric = &listed->metric;

		if (listed == catalog->metrics.items || listed[-1].metric.group != metric->group ||
		    text_compare(listed[-1].core, listed->core)) {
			fputc('\n', terminal->out);
			terminal_paragraph(terminal, STYLE_HEADING, "-M %s%s%s: %s", metric->group,
					   listed->core ? " on " : "", listed->core ?: "",
					   describe_group(metric->group));
		}
		fprintf(terminal->out, "  %-*s %s\n", NAME_WIDTH, metric->kind->name,
			metric->formula);
	}
}

void event_list_print_text(const struct terminal *terminal, const struct event_catalog *catalog,
			   bool in_full)
{
	const struct listed_event *entries = catalog->entries.items;

	terminal_paragraph(terminal, STYLE_HEADING, "Events of %s",
			   catalog->core ?: catalog->cpu_name ?: "this machine");
	for (size_t start = 0, end = 0; start < catalog->entries.count; start = end) {
		while (end < catalog->entries.count &&
		       !strcmp(entries[end].pmu, entries[start].pmu))
			end++;
		print_pmu(terminal, &entries[start], &entries[end], in_full);
	}
	print_metrics(terminal, catalog);
	fputc('\n', terminal->out);
	if (catalog->narrowed_remedy)
		terminal_paragraph(terminal, STYLE_WARNING, "Only user code can be measured: %s",
				   catalog->narrowed_remedy);
	terminal_paragraph(terminal, STYLE_FAINT,
			   "Give events to stat or record with -e NAME, -e rHEX or -e PMU/NAME/.%s",
			   in_full || catalog->core
				   ? ""
				   : " `armprof list tracepoint` shows the tracepoints.");
}

void event_list_print_json(FILE *out, const struct event_catalog *catalog)
{
	struct json json = {.out = out, .indented_depth = 2};

	json_begin_object(&json, NULL);
	json_unsigned(&json, "schema", 1);
	json_begin_array(&json, "events");
	array_for_each(entry, &catalog->entries) {
		json_begin_object(&json, NULL);
		json_string(&json, "name", entry->name);
		json_string(&json, "code", format_code(entry->code).text);
		json_string(&json, "pmu", entry->pmu);
		json_string(&json, "description", entry->description);
		json_bool(&json, "available", entry->can_count);
		json_bool(&json, "can_sample", entry->can_sample);
		json_string(&json, "scope",
			    entry->can_count ? event_scope_name(entry->scope) : NULL);
		json_string(&json, "reason", entry->reason);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_begin_array(&json, "metrics");
	array_for_each(listed, &catalog->metrics) {
		json_begin_object(&json, NULL);
		json_string(&json, "name", listed->metric.kind->name);
		json_string(&json, "group", listed->metric.group);
		json_string(&json, "unit", metric_unit_name(listed->metric.kind->unit));
		json_string(&json, "formula", listed->metric.formula);
		if (listed->core)
			json_string(&json, "core_type", listed->core);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_end_object(&json);
}
