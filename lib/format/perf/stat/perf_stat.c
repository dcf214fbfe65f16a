#include "perf_stat.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/limits.h"
#include "base/text.h"
#include "stat_line.h"

#define HEADING "Performance counter stats for '"

struct perf_stat_parser {
	struct stat_file *file;
	struct map seen; /* how often each event has stood in each place */
	struct map rows; /* for each event's first, second and later mention: its index plus 1 */
	size_t last;	 /* the row of the last line with a count, plus 1 */
	unsigned runs;	 /* that have told their elapsed time */
	ARRAY(double) percents; /* of each row, as last printed */
};

static uint64_t hash_text(const char *text, uint64_t seed)
{
	return hash_bytes(text ?: "", text ? strlen(text) : 0, seed);
}

/* An event that stands twice in one place is in two groups, and so two rows. NULL past the limit.
 */
static struct stat_count *row_for(struct perf_stat_parser *parser, const struct stat_line *line,
				  double percent)
{
	struct stat_file *file = parser->file;
	uint64_t event = hash_text(line->event, hash_text(line->pmu, 0)),
		 place = hash_text(line->place, event);
	uint64_t mention = map_get(&parser->seen, place) + 1, key = hash_u64(event + mention);
	bool is_ms = !strcmp(line->unit, "msec");

	map_set(&parser->seen, place, mention);
	if (map_get(&parser->rows, key))
		return &file->counts.items[map_get(&parser->rows, key) - 1];
	if (file->counts.count == LIMIT_EVENTS)
		return NULL;
	array_push(&file->counts,
		   (struct stat_count){
			   .name = arena_printf(&file->arena, "%s", line->event),
			   .pmu = line->pmu ? arena_printf(&file->arena, "%s", line->pmu) : NULL,
			   .scope = "all",
			   .unit = is_ms ? "ns"
					 : arena_printf(&file->arena, "%s",
							*line->unit ? line->unit : "count"),
			   .status = strstr(line->count, "supported") ? "not-supported"
								      : "not-counted",
			   .runs = 1,
		   });
	array_push(&parser->percents, percent);
	map_set(&parser->rows, key, file->counts.count);
	return array_last(&file->counts);
}

static uint64_t whole_ns(double ns)
{
	return ns > 0 && ns < 0x1p62 ? (uint64_t)ns : 0;
}

static void note_percent(struct perf_stat_parser *parser, size_t index, double percent)
{
	struct stat_count *row = &parser->file->counts.items[index];

	parser->percents.items[index] = percent;
	if (row->is_counted && percent < 100)
		row->status = "scaled";
}

static struct error *add_line(struct perf_stat_parser *parser, const struct stat_line *line)
{
	double value = stat_number(line->count),
	       percent = line->percent ? stat_number(line->percent) : 100;
	struct stat_count *row = row_for(parser, line, percent);

	if (!row)
		return error_new("has more than %d events, the limit", LIMIT_EVENTS);
	parser->last = (size_t)(row - parser->file->counts.items) + 1;
	if (!isfinite(value))
		return NULL;
	if (!row->is_counted)
		row->status = "ok";
	row->is_counted = true;
	note_percent(parser, parser->last - 1, percent);
	row->mean += value * (strcmp(line->unit, "msec") != 0 ? 1 : (double)NS_PER_MS);
	if (line->running_ns && percent > 0) {
		row->running_ns += whole_ns(stat_number(line->running_ns));
		row->enabled_ns += whole_ns(stat_number(line->running_ns) * 100 / percent);
	}
	return NULL;
}

static struct error *parse_line(struct perf_stat_parser *parser, const char *text)
{
	struct stat_file *file = parser->file;
	const char *heading = strstr(text, HEADING), *seconds = strstr(text, " seconds ");
	struct arena arena = {0};
	struct stat_line line;
	struct error *error = NULL;

	if (heading && !file->command && strrchr(text, '\'') >= heading + strlen(HEADING)) {
		heading += strlen(HEADING);
		file->command = arena_string(&file->arena, heading,
					     (size_t)(strrchr(text, '\'') - heading));
	} else if (seconds && strstr(seconds, "time elapsed")) {
		parser->runs++;
		text += strspn(text, " \t>");
		file->elapsed_ns = (double)whole_ns(
			stat_number(arena_string(&arena, text, strcspn(text, " "))) *
			(double)NS_PER_S);
	} else if (text[strspn(text, " \t>")] == '#') {
		/* Where perf derives two figures from a count, its percentage follows the second.
		 */
		const char *percent = stat_line_percent(text, &arena);

		if (percent && parser->last)
			note_percent(parser, parser->last - 1, stat_number(percent));
	} else if (!heading && !seconds && stat_line_parse(text, &arena, &line)) {
		error = add_line(parser, &line);
	}
	arena_free(&arena);
	return error;
}

/* perf prints a group's events together, and they have run for the same part of the time. */
static void find_groups(const struct perf_stat_parser *parser)
{
	struct stat_count *rows = parser->file->counts.items;

	for (uint32_t i = 0, first = 0; i < parser->percents.count; i++) {
		for (uint32_t other = first; other < i; other++)
			if (!strcmp(rows[other].name, rows[i].name) ||
			    parser->percents.items[other] != parser->percents.items[i])
				first = i;
		rows[i].group = first;
		if (rows[i].enabled_ns || !rows[i].is_counted || !(parser->percents.items[i] < 100))
			continue;
		/* Text has no running time; at most it is that part of the elapsed time, on each
		 * CPU. */
		rows[i].enabled_ns = whole_ns(parser->file->elapsed_ns);
		rows[i].running_ns =
			whole_ns(parser->file->elapsed_ns * parser->percents.items[i] / 100);
	}
}

struct error *perf_stat_parse(char *text, struct stat_file *file)
{
	struct perf_stat_parser parser = {.file = file};
	struct error *error = NULL;

	file->is_from_perf = true;
	for (char *line; !error && (line = strsep(&text, "\n"));)
		error = parse_line(&parser, line);
	find_groups(&parser);
	if (parser.runs > 1)
		file->elapsed_ns = 0;
	map_free(&parser.seen, NULL);
	map_free(&parser.rows, NULL);
	array_free(&parser.percents);
	if (!error && !file->counts.count)
		return error_new("holds no counts; give the JSON of `armprof stat`, or what `perf "
				 "stat` prints to standard error or with -o");
	return error;
}
