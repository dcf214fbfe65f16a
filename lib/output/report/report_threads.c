/* The overview of `wall-clock`: thread by thread, where the time went. */
#include <inttypes.h>
#include <string.h>

#include "profile/thread_groups.h"
#include "report_text.h"

#define LEAST_PERCENT 1
#define MOST_ROWS 12
#define FIRST_GROUP_ROWS 6 /* before the others get their second */
#define FIGURES_WIDTH 22
#define LEAST_PLACE_WIDTH 16
#define ARROW " < "

static double share_of(const struct thread_group *group, uint64_t weight)
{
	return group->weight ? 100 * (double)weight / (double)group->weight : 0;
}

static void print_group_head(const struct terminal *terminal, const struct recording *recording,
			     const struct thread_group *group)
{
	const struct thread *thread = recording_thread(recording, group->thread);
	AUTO_FREE char *name = text_escape(thread->comm ?: "thread");

	terminal_put(terminal, STYLE_HEADING, name);
	if (group->count == 1)
		fprintf(terminal->out, " (%" PRIu32 "): %s", thread->tid,
			format_duration(group->weight).text);
	else
		fprintf(terminal->out, " and %s alike: %s", format_count(group->count - 1).text,
			format_duration(group->weight).text);
	for (unsigned state = STATE_RUNNING; state < STATE_COUNT; state++)
		if (group->by_state[state])
			fprintf(terminal->out, ", %.0f%% %s",
				share_of(group, group->by_state[state]), thread_state_name(state));
	fputc('\n', terminal->out);
}

static const struct source_function *host_function(const struct profile *profile, uint32_t location)
{
	const uint32_t *ids;
	size_t count = source_functions_at(profile->functions, location, &ids);

	return source_function(profile->functions, ids[count - 1]);
}

/* A stripped C library has no name for it. */
static bool is_start_up(const struct source_function *function)
{
	return strcmp(function->label, "start_thread") == 0 ||
	       text_starts_with(function->label, "__libc_start_") ||
	       (!function->is_named && text_starts_with(function->label, "libc."));
}

/* A futex says less than the function that waits on it, as pthread_cond_wait does. */
static void describe_wait(const struct profile *profile, const struct activity *activity,
			  struct buffer *text)
{
	struct recording *recording = profile->recording;
	const struct wait *wait = recording_wait(recording, activity->wait);
	const struct source_function *entry =
		activity->entry ? host_function(profile, activity->entry) : NULL;
	bool is_telling = entry && entry->is_named && strcmp(entry->label, "syscall") != 0;

	if (is_telling && (!wait->what || text_starts_with(wait->what, "futex")))
		buffer_printf(text, "%s", entry->label + strspn(entry->label, "_"));
	else
		buffer_printf(text, "%s%s", wait->what ?: "blocked",
			      activity->has_other_waits ? " and others" : "");
	if (wait->holder)
		buffer_printf(text, ", held by %s",
			      recording_thread_label(recording, wait->holder));
	else if (wait->waker)
		buffer_printf(text, ", woken by %s",
			      recording_thread_label(recording, wait->waker));
}

/* "inner < caller < main", with as many callers as there is room for. */
static char *describe_place(const struct profile *profile, uint32_t stack, size_t width)
{
	AUTO_BUFFER struct buffer text = {0};

	for (; !stack_is_empty(stack); stack = recording_stack(profile->recording, stack)->caller) {
		const uint32_t *ids;
		size_t count = source_functions_at(
			profile->functions, recording_stack(profile->recording, stack)->location,
			&ids);

		for (size_t i = 0; i < count; i++) {
			const struct source_function *function =
				source_function(profile->functions, ids[i]);
			AUTO_FREE char *label = text_escape(function->label);
			size_t used = text_width(buffer_text(&text));

			if (!used && text_width(label) > width)
				return shorten(label, width, SHORTEN_LABEL);
			if (used && (used + strlen(ARROW) + text_width(label) > width ||
				     is_start_up(function)))
				return must_strdup(buffer_text(&text));
			buffer_printf(&text, "%s%s", used ? ARROW : "", label);
			if (strcmp(label, "main") == 0)
				return must_strdup(buffer_text(&text));
		}
	}
	return must_strdup(text.size ? buffer_text(&text) : "[unknown]");
}

static void print_activity(const struct terminal *terminal, const struct profile *profile,
			   const struct thread_group *group, const struct activity *activity)
{
	size_t room =
		MAX(terminal->width, FIGURES_WIDTH + 2 * LEAST_PLACE_WIDTH) - FIGURES_WIDTH - 3;
	double percent = share_of(group, activity->weight);
	AUTO_BUFFER struct buffer words = {0};

	if (activity->state == STATE_BLOCKED)
		describe_wait(profile, activity, &words);
	else
		buffer_printf(&words, "%s", thread_state_name(activity->state));

	AUTO_FREE char *escaped = text_escape(buffer_text(&words));
	AUTO_FREE char *place =
		describe_place(profile, activity->site,
			       MAX(room - MIN(text_width(escaped), room), LEAST_PLACE_WIDTH));
	AUTO_FREE char *what = shorten(escaped, room - text_width(place), SHORTEN_END);

	fprintf(terminal->out, "%9s ", format_duration(activity->weight).text);
	terminal_style(terminal, style_of_percent(percent));
	fprintf(terminal->out, "%3.0f%%", percent);
	terminal_style(terminal, STYLE_PLAIN);
	fprintf(terminal->out, " %6s  %s: ",
		activity->state == STATE_RUNNING ? "" : format_count(activity->samples).text,
		place);
	terminal_put(terminal, activity->state == STATE_BLOCKED ? STYLE_PLAIN : STYLE_FAINT, what);
	fputc('\n', terminal->out);
}

static size_t notable_rows(const struct thread_group *group, size_t most)
{
	size_t count = 0;

	array_for_each(activity, &group->activities)
		count += !count || share_of(group, activity->weight) >= LEAST_PERCENT;
	return MIN(count, most);
}

/* Gives each group up to `most` rows, in order, while `*lines` last. A first row needs a head. */
static void deal_rows(const struct thread_groups *groups, size_t count, size_t most, size_t *rows,
		      size_t *lines)
{
	for (size_t i = 0; i < MIN(count, groups->count); i++) {
		while (rows[i] < notable_rows(&groups->items[i], most) && *lines > !rows[i]) {
			*lines -= 1 + !rows[i];
			rows[i]++;
		}
	}
}

static void print_groups(const struct terminal *terminal, const struct report *report,
			 const struct thread_groups *groups, size_t lines)
{
	AUTO_FREE size_t *rows = must_calloc(groups->count + 1, sizeof(*rows));
	size_t left_out = 0;

	/* The titles take one, and what is left out another. */
	lines = report->options.top ? SIZE_MAX : MAX(lines, 2 * FIRST_GROUP_ROWS) - 2;
	if (report->options.top) {
		deal_rows(groups, SIZE_MAX, report->options.top, rows, &lines);
	} else {
		deal_rows(groups, 1, FIRST_GROUP_ROWS, rows, &lines);
		deal_rows(groups, 3, 3, rows, &lines);
		for (size_t most = 1; most <= MOST_ROWS; most++)
			deal_rows(groups, SIZE_MAX, most, rows, &lines);
	}
	terminal_put(terminal, STYLE_HEADING, "     Time Share Waits  Where: what");
	fputc('\n', terminal->out);
	for (size_t i = 0; i < groups->count; i++) {
		const struct thread_group *group = &groups->items[i];

		left_out += rows[i] ? 0 : group->count;
		if (rows[i])
			print_group_head(terminal, report->profile->recording, group);
		for (size_t row = 0; row < rows[i]; row++)
			print_activity(terminal, report->profile, group,
				       &group->activities.items[row]);
	}
	if (left_out)
		terminal_paragraph(terminal, STYLE_FAINT,
				   "%s more thread%s ran less; --top 3 has all.",
				   format_count(left_out).text, left_out == 1 ? "" : "s");
}

void print_threads(const struct terminal *terminal, const struct report *report, uint32_t event,
		   size_t lines)
{
	struct thread_groups groups = {0};

	thread_groups_find(report->profile, event, &groups);
	print_groups(terminal, report, &groups, lines);
	thread_groups_free(&groups);
}
