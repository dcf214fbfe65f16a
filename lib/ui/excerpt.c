#include "excerpt.h"

#include <inttypes.h>
#include <string.h>

static struct error *narrow(const struct excerpt *excerpt, struct profile **view)
{
	if (!excerpt->narrowed_to.size)
		return NULL;

	AUTO(profile) *whole = TAKE(*view);

	return profile_query(whole, &(struct query){.filter = &excerpt->narrowing}, view);
}

static struct error *take_view(struct excerpt *excerpt)
{
	const struct history *history = excerpt_history(excerpt);
	const struct filter *filter = excerpt->options->filter;

	if (!history)
		return profile_query(excerpt->recording,
				     &(struct query){.filter = &excerpt->narrowing},
				     &excerpt->view);
	TRY(excerpt->shows_totals
		    ? history_totals(history, filter, &excerpt->view)
		    : history_recent(history, 0, excerpt->options->window, filter, &excerpt->view));
	quality_add_warnings(excerpt->view);
	return narrow(excerpt, &excerpt->view);
}

void excerpt_prepare(struct excerpt *excerpt)
{
	if (excerpt->view || excerpt->problem ||
	    (excerpt->history && !history_count(excerpt_history(excerpt))))
		return;
	excerpt->problem =
		take_view(excerpt)
			?: sampled_metrics_create(excerpt->view, excerpt->options->metrics,
						  &excerpt->metrics);
	if (excerpt->problem) {
		profile_destroy(TAKE(excerpt->view));
		return;
	}

	const struct recording *recording = excerpt->view->recording;

	if (!excerpt->view->totals.items[excerpt->event].selected)
		excerpt->event = profile_first_event(excerpt->view);
	excerpt->stacks = quality_of_stacks(excerpt->view, excerpt->event);
	excerpt->lost = recording->events.items[excerpt->event].totals.lost;
	excerpt->duration_ns = 0;
	array_for_each(run, &recording->runs)
		excerpt->duration_ns += run->duration_ns;
	warnings_add_all(&excerpt->warnings, &recording->warnings);
}

void excerpt_drop(struct excerpt *excerpt)
{
	if (excerpt->tree)
		call_tree_destroy(TAKE(excerpt->tree));
	if (excerpt->metrics)
		sampled_metrics_destroy(TAKE(excerpt->metrics));
	profile_destroy(TAKE(excerpt->view));
	error_free(TAKE(excerpt->problem));
	warnings_free(&excerpt->warnings);
}

struct profile *excerpt_interval(const struct excerpt *excerpt, unsigned age)
{
	const struct history *history = excerpt_history(excerpt);
	struct profile *view = NULL;

	if (age < history_count(history))
		error_free(history_recent(history, age, 1, excerpt->options->filter, &view)
				   ?: narrow(excerpt, &view));
	return view;
}

const struct call_tree *excerpt_tree(struct excerpt *excerpt)
{
	struct call_tree_options options = {.event = excerpt->event, .by_function = true};

	if (!excerpt->tree)
		excerpt->tree = call_tree_create(excerpt->view, &options);
	return excerpt->tree;
}

bool excerpt_next_event(struct excerpt *excerpt)
{
	size_t count = excerpt->view->totals.count;

	for (size_t step = 1; step < count; step++) {
		if (!excerpt->view->totals.items[(excerpt->event + step) % count].selected)
			continue;
		excerpt->event = (excerpt->event + step) % count;
		excerpt->question++;
		return true;
	}
	return false;
}

bool excerpt_narrow(struct excerpt *excerpt, enum field field, struct value value, const char *comm)
{
	struct filter *filter = &excerpt->narrowing;
	struct id_list *ids = field == FIELD_TID   ? &filter->tids
			      : field == FIELD_PID ? &filter->pids
						   : &filter->cpus;
	struct string_list *names = field == FIELD_COMM ? &filter->comms : &filter->modules;
	struct buffer *text = &excerpt->narrowed_to;

	if (value.kind == VALUE_UNKNOWN || (value.kind == VALUE_TEXT ? names->count : ids->count))
		return false;
	buffer_printf(text, "%s%s ", text->size ? ", " : "", field_name(field));
	if (value.kind == VALUE_TEXT) {
		array_push(names, arena_printf(&excerpt->narrowing_texts, "%s", value.text));
		buffer_printf(text, "%s", value.text);
	} else {
		array_push(ids, value.number);
		buffer_printf(text, "%" PRIu64, value.number);
		if (comm)
			buffer_printf(text, " (%s)", comm);
	}
	excerpt->question++;
	return true;
}

void excerpt_widen(struct excerpt *excerpt)
{
	filter_free(&excerpt->narrowing);
	excerpt->narrowing = (struct filter){0};
	buffer_free(&excerpt->narrowed_to);
	arena_free(&excerpt->narrowing_texts);
	excerpt->question++;
}

static const char *module_of(const struct excerpt *excerpt, const struct source_function *function)
{
	return recording_module(excerpt->view->recording, function->module)->path;
}

struct subject subject_of(const struct excerpt *excerpt, const struct source_function *function)
{
	return (struct subject){must_strdup(function->name), must_strdup(function->label),
				must_strdup(module_of(excerpt, function))};
}

/* A label tells namesakes apart, but can grow. */
uint32_t subject_find(const struct excerpt *excerpt, const struct subject *subject)
{
	const struct source_functions *functions = excerpt->view->functions;
	uint32_t found = UINT32_MAX;

	for (uint32_t id = 0; id < source_functions_count(functions); id++) {
		const struct source_function *function = source_function(functions, id);

		if (strcmp(function->name, subject->name) != 0 ||
		    strcmp(module_of(excerpt, function), subject->module) != 0)
			continue;
		if (strcmp(function->label, subject->label) == 0)
			return id;
		found = MIN(found, id);
	}
	return found;
}

void subject_free(struct subject *subject)
{
	free(subject->name);
	free(subject->label);
	free(subject->module);
	*subject = (struct subject){0};
}
