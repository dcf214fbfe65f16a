/* A line of characters for each thread, in ASCII for serial lines, and then the spans. */
#include "report_timeline.h"

#include <string.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "lib/output/text/shorten.h"

#define WIDEST_LABEL 24
#define FEWEST_COLUMNS 10
#define MOST_COLUMNS 200
#define SHARE_WIDTH 6 /* " 100% " */

struct chart {
	const struct terminal *terminal;
	const struct time_grid *grid;
	const struct event *event;
	size_t label_width, columns;
	double peak; /* the greatest running weight of a nanosecond */
};

struct chart_cell {
	double weights[STATE_COUNT]; /* of a nanosecond */
};

static size_t first_step(const struct chart *chart, size_t column)
{
	return column * chart->grid->steps / chart->columns;
}

static struct chart_cell cell_at(const struct chart *chart, const struct track *track,
				 size_t column)
{
	size_t first = first_step(chart, column), end = first_step(chart, column + 1);
	double length = (double)(time_grid_step_start(chart->grid, end) -
				 time_grid_step_start(chart->grid, first));
	struct chart_cell cell = {0};

	for (size_t step = first; step < end; step++)
		for (unsigned state = 0; state < STATE_COUNT; state++)
			cell.weights[state] += (double)track->weights[step][state] / length;
	return cell;
}

static char mark_of(const struct chart *chart, const struct chart_cell *cell)
{
	static const char levels[] = ".:=#";
	double running = cell->weights[STATE_RUNNING] / chart->peak;

	if (cell->weights[STATE_RUNNABLE] > MAX(running, cell->weights[STATE_BLOCKED]))
		return '~';
	if (running > 0)
		return levels[(size_t)MIN(running * 4, 3)];
	return cell->weights[STATE_BLOCKED] > 0 ? '_' : ' ';
}

static void lay_out(struct chart *chart)
{
	const struct time_grid *grid = chart->grid;
	size_t width = chart->terminal->width;

	array_for_each(track, &grid->tracks) {
		AUTO_FREE char *label = track_label(track);
		AUTO_FREE char *escaped = text_escape(label);

		chart->label_width = MAX(chart->label_width, text_width(escaped));
	}
	chart->label_width = MIN(chart->label_width, MIN(WIDEST_LABEL, width / 3));
	width -= MIN(width, chart->label_width + SHARE_WIDTH + strlen("||"));
	chart->columns = MIN(MIN(MAX(width, FEWEST_COLUMNS), MOST_COLUMNS), grid->steps);
	chart->peak = chart->event->counts_ns;
	for (size_t i = 0; !chart->event->counts_ns && i < grid->tracks.count; i++)
		for (size_t column = 0; column < chart->columns; column++)
			chart->peak =
				MAX(chart->peak, cell_at(chart, &grid->tracks.items[i], column)
							 .weights[STATE_RUNNING]);
	if (chart->peak <= 0)
		chart->peak = 1;
}

static void print_axis(const struct chart *chart)
{
	const struct time_grid *grid = chart->grid;
	int decimals = grid->to - grid->from < NS_PER_S ? 3 : 1;
	AUTO_FREE char *from = must_asprintf("+%.*fs", decimals, (double)grid->from / NS_PER_S);
	AUTO_FREE char *to = must_asprintf("+%.*fs", decimals, (double)grid->to / NS_PER_S);
	AUTO_FREE char *line =
		must_asprintf("%-*s%*s %s %*s\n", (int)chart->label_width, "Thread",
			      SHARE_WIDTH - 1, chart->event->counts_ns ? "CPU" : "Part", from,
			      (int)(chart->columns + 1 - MIN(chart->columns, strlen(from))), to);

	terminal_put(chart->terminal, STYLE_HEADING, line);
}

static void print_track(const struct chart *chart, const struct track *track)
{
	const struct time_grid *grid = chart->grid;
	FILE *out = chart->terminal->out;
	AUTO_FREE char *label = track_label(track);
	AUTO_FREE char *escaped = text_escape(label);
	AUTO_FREE char *fitted = shorten(escaped, chart->label_width, SHORTEN_END);
	uint64_t running = track->totals[STATE_RUNNING];
	double percent = chart->event->counts_ns
				 ? 100 * (double)running / (double)(grid->to - grid->from)
				 : profile_percent(grid->profile, grid->event, running);

	fprintf(out, "%s%*s %3.0f%% |", fitted, (int)(chart->label_width - text_width(fitted)), "",
		percent);
	for (size_t column = 0; column < chart->columns; column++) {
		struct chart_cell cell = cell_at(chart, track, column);

		fputc(mark_of(chart, &cell), out);
	}
	fputs("|\n", out);
}

static size_t column_at(const struct chart *chart, uint64_t time)
{
	size_t step = time_grid_step_at(chart->grid, time);

	return COUNT_BEFORE(column, chart->columns, first_step(chart, column + 1) <= step);
}

static void print_letters(const struct chart *chart, const struct time_spans *spans)
{
	char line[MOST_COLUMNS + 1] = {0};
	size_t used = 0;

	memset(line, ' ', MOST_COLUMNS);
	for (size_t i = 0; i < spans->count; i++) {
		size_t first = column_at(chart, spans->items[i].from);
		size_t end = column_at(chart, spans->items[i].to - 1) + 1;

		memset(line + first, (int)('A' + i), end - first);
		used = MAX(used, end);
	}
	line[used] = 0;
	fprintf(chart->terminal->out, "%*s", (int)chart->label_width + SHARE_WIDTH + 1, "");
	terminal_put(chart->terminal, STYLE_HOT, line);
	fputc('\n', chart->terminal->out);
}

static void print_legend(const struct chart *chart)
{
	const struct time_grid *grid = chart->grid;

	terminal_paragraph(chart->terminal, STYLE_FAINT, "A column is %s; . : = # %s%s",
			   format_duration((grid->to - grid->from) / chart->columns).text,
			   chart->event->counts_ns ? "are quarters of a CPU"
						   : "are quarters of the highest rate",
			   chart->event->has_states ? ", ~ runnable, _ blocked" : "");
}

static void describe_cause(const struct time_span *span, const struct event *event,
			   struct buffer *text)
{
	if (span->function)
		buffer_printf(text, "%s: %.0f%% here, %.0f%% elsewhere", span->function->label,
			      span->percent, span->percent_elsewhere);
	else if (span->kind == SPAN_STALL && !event->has_states)
		buffer_printf(text,
			      "few or no samples; record --wall shows what a thread waits for");
	else
		buffer_printf(text, "no known function stands out");
	if (span->state)
		buffer_printf(text, "; %s", thread_state_name(span->state));
	if (span->wait)
		buffer_printf(text, " in %s", span->wait);
}

static void print_span(const struct chart *chart, const struct time_span *span, char letter)
{
	const struct terminal *terminal = chart->terminal;
	AUTO_FREE char *track = span->track == ALL_TRACKS || chart->grid->tracks.count == 1
					? NULL
					: track_label(&chart->grid->tracks.items[span->track]);

	terminal_paragraph(terminal, STYLE_HEADING, "%c: %s of %s%s%s, --time %s", letter,
			   span_kind_name(span->kind), format_duration(span->to - span->from).text,
			   track ? " in " : "", track ?: "", span_option(span).text);
	fputs("   ", terminal->out);

	struct terminal indented = *terminal;
	AUTO_BUFFER struct buffer cause = {0};

	indented.width -= MIN(indented.width / 2, 3);
	describe_cause(span, chart->event, &cause);
	terminal_paragraph(&indented, STYLE_PLAIN, "%s", buffer_text(&cause));
}

void print_timeline(const struct terminal *terminal, const struct timeline *timeline)
{
	const struct time_grid *grid = timeline->grid;
	struct chart chart = {terminal, grid, &grid->profile->recording->events.items[grid->event],
			      .label_width = strlen("Thread")};

	lay_out(&chart);
	print_axis(&chart);
	array_for_each(track, &grid->tracks)
		print_track(&chart, track);
	if (timeline->spans.count)
		print_letters(&chart, &timeline->spans);
	print_legend(&chart);
	fputc('\n', terminal->out);
	for (size_t i = 0; i < timeline->spans.count; i++)
		print_span(&chart, &timeline->spans.items[i], (char)('A' + i));
	if (timeline->spans_left_out)
		terminal_paragraph(terminal, STYLE_PLAIN,
				   "Weaker spans left out: %zu. Narrow the timeline with --time.",
				   timeline->spans_left_out);
	if (!timeline->spans.count)
		terminal_paragraph(terminal, STYLE_PLAIN,
				   "No span stands out from the rest of the run.");
	if (!chart.event->has_states)
		terminal_paragraph(
			terminal, STYLE_FAINT,
			"Without record --wall, a mostly idle thread's stall can be missed.");
	if (grid->step > 50 * NS_PER_MS)
		terminal_paragraph(terminal, STYLE_FAINT,
				   "What is briefer than %s can be missed; --time looks closer.",
				   format_duration(grid->step).text);
}
