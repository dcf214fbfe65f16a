#include "profile/filter.h"

#include <string.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "name_list.h"

/* `script` prints whole microseconds, and a range includes the sample whose stamp ends it. */
static uint64_t end_of_stamp(const char *text, uint64_t ns)
{
	const char *point = strchr(text, '.');

	if (point && strspn(point + 1, "0123456789") == 6 && !point[7] &&
	    ns < UINT64_MAX - NS_PER_US)
		return ns + NS_PER_US - 1;
	return ns;
}

static struct error *parse_bound(const char *text, size_t length, bool is_end,
				 struct time_bound *bound)
{
	/* A stamp that is copied from `script` brings its colon along. */
	while (length && strchr(": ", text[length - 1]))
		length--;
	AUTO_FREE char *word = must_strndup(text, length);
	const char *start = word + strspn(word, " ");

	*bound = (struct time_bound){TIME_OPEN, 0};
	if (!*start)
		return NULL;
	bound->kind = *start == '+' ? TIME_OFFSET : TIME_STAMP;
	TRY(parse_duration(start + (*start == '+'), NS_PER_S, &bound->ns));
	if (is_end && bound->kind == TIME_STAMP)
		bound->ns = end_of_stamp(start, bound->ns);
	return NULL;
}

struct error *filter_set_time(struct filter *filter, const char *text)
{
	const char *comma = strchr(text, ',');

	if (!comma)
		return error_new(
			"'%s' is not a range; give A,B such as +2s,+5s, or leave out one end "
			"as in +2s,",
			text);
	TRY(parse_bound(text, comma - text, false, &filter->from));
	TRY(parse_bound(comma + 1, strlen(comma + 1), true, &filter->to));
	if (filter->from.kind == filter->to.kind && filter->from.ns > filter->to.ns)
		return error_new("'%s' ends before it starts; put the earlier time first", text);
	return NULL;
}

static uint64_t in_terms_of(const struct time_bound *bound, uint64_t time, uint64_t run_start)
{
	return bound->kind == TIME_OFFSET ? time - MIN(time, run_start) : time;
}

bool filter_keeps_time(const struct filter *filter, uint64_t first, uint64_t last,
		       uint64_t run_start)
{
	const struct time_bound *from = &filter->from, *to = &filter->to;

	return in_terms_of(from, last, run_start) >= from->ns &&
	       (to->kind == TIME_OPEN || in_terms_of(to, first, run_start) <= to->ns);
}

static uint64_t offset_of(const struct time_bound *bound, uint64_t run_start)
{
	return bound->kind == TIME_STAMP ? bound->ns - MIN(bound->ns, run_start) : bound->ns;
}

uint64_t filter_kept_time(const struct filter *filter, uint64_t run_start, uint64_t duration_ns)
{
	uint64_t end = filter->to.kind == TIME_OPEN
			       ? duration_ns
			       : MIN(offset_of(&filter->to, run_start), duration_ns);

	return end - MIN(offset_of(&filter->from, run_start), end);
}

static uint64_t as_stamp(const struct time_bound *bound, uint64_t run_start)
{
	return bound->ns +
	       (bound->kind == TIME_OFFSET ? MIN(run_start, UINT64_MAX - bound->ns) : 0);
}

bool filter_cut_sample(const struct filter *filter, struct sample *sample, uint64_t run_start)
{
	uint64_t start = sample_start(sample);

	if (!filter_keeps_time(filter, start, sample->time, run_start))
		return false;
	if (start == sample->time)
		return true;
	start = MAX(start, as_stamp(&filter->from, run_start));
	if (filter->to.kind != TIME_OPEN)
		sample->time = MIN(sample->time, as_stamp(&filter->to, run_start));
	sample->period = sample->time - MIN(start, sample->time);
	return sample->period;
}

static struct error *add_state(struct filter *filter, const char *word)
{
	for (unsigned state = STATE_RUNNING; state < STATE_COUNT; state++) {
		if (names_match(word, thread_state_name(state))) {
			filter->states |= 1U << state;
			return NULL;
		}
	}
	return error_new("'%s' is not a state; choose from: running, runnable, blocked", word);
}

struct error *filter_add_states(struct filter *filter, const char *text)
{
	AUTO_ARRAY struct string_list words = {0};
	struct arena arena = {0};

	parse_words(text, ", ", &arena, &words);
	struct error *error = words.count ? NULL : add_state(filter, text);

	for (size_t i = 0; i < words.count && !error; i++)
		error = add_state(filter, words.items[i]);
	arena_free(&arena);
	return error;
}

void filter_add_pattern(struct filter *filter, const char *text, bool drops)
{
	struct pattern *pattern = NEW(struct pattern);
	int code = regcomp(&pattern->regex, text, REG_EXTENDED | REG_NOSUB);

	if (code) {
		char cause[128];

		regerror(code, &pattern->regex, cause, sizeof(cause));
		pattern->fault = must_strdup(cause);
	}
	pattern->text = must_strdup(text);
	pattern->names_truncation = strstr(text, "truncated");
	pattern->drops = drops;
	array_push(&filter->patterns, pattern);
}

struct event_marks {
	const struct string_list *names;
	bool *selected;
};

/* `cut_at` holds the characters at which the recorded names are taken to end. */
static bool mark_events_cut(const struct event_marks *choice, const char *name, const char *cut_at)
{
	bool found = false;

	for (size_t i = 0; i < choice->names->count; i++) {
		const char *recorded = choice->names->items[i];
		AUTO_FREE char *stem = must_strndup(recorded, strcspn(recorded, cut_at));

		if (names_match(stem, name) || (*cut_at && !strpbrk(name, ":/") &&
						events_are_alike(&(struct event){.name = stem},
								 &(struct event){.name = name})))
			found = choice->selected[i] = true;
	}
	return found;
}

/* "cycles" also means "cycles:u" or "cycles/period=1000/", unless there is a plain one. */
static bool mark_events(void *context, const char *name)
{
	return mark_events_cut(context, name, "") || mark_events_cut(context, name, ":") ||
	       mark_events_cut(context, name, ":/");
}

struct error *filter_select_events(const struct filter *filter, const struct string_list *names,
				   bool *selected)
{
	struct event_marks choice = {names, selected};
	AUTO_BUFFER struct buffer known = {0};

	for (size_t i = 0; i < names->count; i++)
		selected[i] = !filter->events.count;
	AUTO_FREE char *unknown = name_list_mark(&filter->events, mark_events, &choice);

	if (!unknown)
		return NULL;
	array_for_each(name, names)
		buffer_printf(&known, "%s%s", known.size ? ", " : "", *name);
	return error_new("--event: '%s' was not measured; choose from: %s", unknown,
			 buffer_text(&known));
}

bool filter_needs_samples(const struct filter *filter)
{
	return filter->comms.count || filter->modules.count || filter->symbols.count ||
	       filter->pids.count || filter->tids.count || filter->cpus.count || filter->states ||
	       filter->patterns.count || filter->from.kind != TIME_OPEN ||
	       filter->to.kind != TIME_OPEN;
}

void filter_free(struct filter *filter)
{
	array_for_each(pattern, &filter->patterns) {
		if (!(*pattern)->fault)
			regfree(&(*pattern)->regex);
		free((*pattern)->fault);
		free((*pattern)->text);
		free(*pattern);
	}
	array_free(&filter->patterns);
	array_free(&filter->events);
	array_free(&filter->comms);
	array_free(&filter->modules);
	array_free(&filter->symbols);
	array_free(&filter->pids);
	array_free(&filter->tids);
	array_free(&filter->cpus);
}
