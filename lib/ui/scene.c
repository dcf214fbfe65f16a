#include "scene.h"

#include <inttypes.h>
#include <string.h>

static struct error *narrow(const struct scene *scene, struct profile **view)
{
	if (!scene->narrowed_to.size)
		return NULL;

	AUTO(profile) *whole = TAKE(*view);

	return profile_query(whole, &(struct query){.filter = &scene->narrowing}, view);
}

static struct error *take_view(struct scene *scene)
{
	const struct history *history = scene_history(scene);
	const struct filter *filter = scene->options->filter;

	if (!history)
		return profile_query(scene->recording, &(struct query){.filter = &scene->narrowing},
				     &scene->view);
	TRY(scene->shows_totals
		    ? history_totals(history, filter, &scene->view)
		    : history_recent(history, 0, scene->options->window, filter, &scene->view));
	quality_add_warnings(scene->view);
	return narrow(scene, &scene->view);
}

void scene_prepare(struct scene *scene)
{
	if (scene->view || scene->problem ||
	    (scene->history && !history_count(scene_history(scene))))
		return;
	scene->problem = take_view(scene)
				 ?: sampled_metrics_create(scene->view, scene->options->metrics,
							   &scene->metrics);
	if (scene->problem) {
		profile_destroy(TAKE(scene->view));
		return;
	}

	const struct recording *recording = scene->view->recording;

	if (!scene->view->totals.items[scene->event].selected)
		scene->event = profile_first_event(scene->view);
	scene->stacks = quality_of_stacks(scene->view, scene->event);
	scene->lost = recording->events.items[scene->event].totals.lost;
	scene->duration_ns = 0;
	array_for_each(run, &recording->runs)
		scene->duration_ns += run->duration_ns;
	warnings_add_all(&scene->warnings, &recording->warnings);
}

void scene_drop(struct scene *scene)
{
	if (scene->tree)
		call_tree_destroy(TAKE(scene->tree));
	if (scene->metrics)
		sampled_metrics_destroy(TAKE(scene->metrics));
	profile_destroy(TAKE(scene->view));
	error_free(TAKE(scene->problem));
	warnings_free(&scene->warnings);
}

struct profile *scene_interval(const struct scene *scene, unsigned age)
{
	const struct history *history = scene_history(scene);
	struct profile *view = NULL;

	if (age < history_count(history))
		error_free(history_recent(history, age, 1, scene->options->filter, &view)
				   ?: narrow(scene, &view));
	return view;
}

const struct call_tree *scene_tree(struct scene *scene)
{
	struct call_tree_options options = {.event = scene->event, .by_function = true};

	if (!scene->tree)
		scene->tree = call_tree_create(scene->view, &options);
	return scene->tree;
}

bool scene_next_event(struct scene *scene)
{
	size_t count = scene->view->totals.count;

	for (size_t step = 1; step < count; step++) {
		if (!scene->view->totals.items[(scene->event + step) % count].selected)
			continue;
		scene->event = (scene->event + step) % count;
		scene->question++;
		return true;
	}
	return false;
}

bool scene_narrow(struct scene *scene, enum field field, struct value value, const char *comm)
{
	struct filter *filter = &scene->narrowing;
	struct id_list *ids = field == FIELD_TID   ? &filter->tids
			      : field == FIELD_PID ? &filter->pids
						   : &filter->cpus;
	struct string_list *names = field == FIELD_COMM ? &filter->comms : &filter->modules;
	struct buffer *text = &scene->narrowed_to;

	if (value.kind == VALUE_UNKNOWN || (value.kind == VALUE_TEXT ? names->count : ids->count))
		return false;
	buffer_printf(text, "%s%s ", text->size ? ", " : "", field_name(field));
	if (value.kind == VALUE_TEXT) {
		array_push(names, arena_printf(&scene->narrowing_texts, "%s", value.text));
		buffer_printf(text, "%s", value.text);
	} else {
		array_push(ids, value.number);
		buffer_printf(text, "%" PRIu64, value.number);
		if (comm)
			buffer_printf(text, " (%s)", comm);
	}
	scene->question++;
	return true;
}

void scene_widen(struct scene *scene)
{
	filter_free(&scene->narrowing);
	scene->narrowing = (struct filter){0};
	buffer_free(&scene->narrowed_to);
	arena_free(&scene->narrowing_texts);
	scene->question++;
}

static const char *module_of(const struct scene *scene, const struct source_function *function)
{
	return recording_module(scene->view->recording, function->module)->path;
}

struct subject subject_of(const struct scene *scene, const struct source_function *function)
{
	return (struct subject){must_strdup(function->name), must_strdup(function->label),
				must_strdup(module_of(scene, function))};
}

/* A label tells namesakes apart, but can grow. */
uint32_t subject_find(const struct scene *scene, const struct subject *subject)
{
	const struct source_functions *functions = scene->view->functions;
	uint32_t found = UINT32_MAX;

	for (uint32_t id = 0; id < source_functions_count(functions); id++) {
		const struct source_function *function = source_function(functions, id);

		if (strcmp(function->name, subject->name) != 0 ||
		    strcmp(module_of(scene, function), subject->module) != 0)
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
