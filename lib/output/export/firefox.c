#include "output/firefox.h"

#include "base/clock.h"
#include "firefox_thread.h"

/* The viewer upgrades a profile of any earlier version. */
#define PROCESSED_VERSION 55
#define GECKO_VERSION 31

#define MOST_PIECES 500
#define SHORTEST_PIECE NS_PER_MS

static void write_categories(struct json *json)
{
	static const char *const categories[CATEGORY_COUNT][2] = {
		{"Other", "grey"},	  {"Program", "yellow"}, {"Library", "green"},
		{"Kernel", "orange"},	  {"JIT", "purple"},	 {"Runnable", "red"},
		{"Blocked", "lightblue"},
	};

	json_begin_array(json, "categories");
	for (size_t i = 0; i < CATEGORY_COUNT; i++) {
		json_begin_object(json, NULL);
		json_string(json, "name", categories[i][0]);
		json_string(json, "color", categories[i][1]);
		json_begin_array(json, "subcategories");
		json_string(json, NULL, "Other");
		json_end_array(json);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_marker_schema(struct json *json)
{
	static const char *const places[] = {"marker-chart", "marker-table", "timeline-overview"};
	static const char *const fields[][2] = {{"wait", "Waited for"}, {"waker", "Woken by"}};

	json_begin_array(json, "markerSchema");
	json_begin_object(json, NULL);
	json_string(json, "name", FIREFOX_WAIT_MARKER);
	json_string(json, "chartLabel", "{marker.data.wait}");
	json_string(json, "tableLabel", "{marker.data.wait}");
	FIREFOX_COLUMN(json, "display", COUNT_OF(places), json_string(json, NULL, places[i]));
	json_begin_array(json, "fields");
	for (size_t i = 0; i < COUNT_OF(fields); i++) {
		json_begin_object(json, NULL);
		json_string(json, "key", fields[i][0]);
		json_string(json, "label", fields[i][1]);
		json_string(json, "format", "string");
		json_bool(json, "searchable", true);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
	json_end_array(json);
}

static double interval_ms(const struct event *event)
{
	if (event->frequency)
		return 1000 / (double)event->frequency;
	return event->counts_ns && event->period ? (double)event->period / NS_PER_MS : 1;
}

static void write_meta(struct json *json, const struct firefox_export *export)
{
	const struct run *run = export->profile->recording->runs.items;
	AUTO_FREE char *product =
		must_asprintf("%s (%s)", run->command ?: run->path, export->event->name);

	json_begin_object(json, "meta");
	json_unsigned(json, "version", GECKO_VERSION);
	json_unsigned(json, "preprocessedProfileVersion", PROCESSED_VERSION);
	json_string(json, "product", product);
	json_string(json, "importedFrom", "armprof");
	json_number(json, "interval", interval_ms(export->event), 6);
	json_unsigned(json, "startTime", run->wall_time / NS_PER_MS);
	json_unsigned(json, "processType", 0);
	json_unsigned(json, "stackwalk", 1);
	json_bool(json, "symbolicated", true);
	json_bool(json, "symbolicationNotSupported", true);
	json_bool(json, "usesOnlyOneStackType", true);
	json_bool(json, "sourceCodeIsNotOnSearchfox", true);
	json_begin_object(json, "sampleUnits");
	json_string(json, "time", "ms");
	json_string(json, "eventDelay", "ms");
	json_string(json, "threadCPUDelta", "ns");
	json_end_object(json);
	write_categories(json);
	write_marker_schema(json);
	json_end_object(json);
}

static void sort_into_threads(struct firefox_export *export, uint32_t event,
			      struct intern_table *threads)
{
	uint64_t longest_run = 0;

	array_for_each(sample, &export->profile->samples) {
		if (sample->event != event)
			continue;

		const struct thread *ids =
			recording_thread(export->profile->recording, sample->thread);
		uint32_t index = intern(
			threads, &(struct firefox_thread){sample->run, ids->pid, .tid = ids->tid});
		struct firefox_thread *thread = intern_item(threads, index);

		thread->name = ids->comm ?: thread->name ?: "[unknown]";
		array_push(&thread->samples, sample);
		longest_run =
			MAX(longest_run, sample->time - sample_start(thread->samples.items[0]));
		longest_run = MAX(longest_run, sample->state ? sample->period : 0);
	}
	export->longest_piece = MAX(longest_run / MOST_PIECES, SHORTEST_PIECE);
}

static const char *process_name(const struct intern_table *threads,
				const struct firefox_thread *thread)
{
	uint32_t leader = intern_find(
		threads, &(struct firefox_thread){thread->run, thread->pid, .tid = thread->pid});

	if (leader != INTERN_ABSENT)
		thread = intern_item(threads, leader);
	return thread->name;
}

struct error *export_firefox(struct profile *profile, FILE *out)
{
	uint32_t event = profile_first_event(profile);
	struct json json = {.out = out, .is_dense = true};

	if (!profile->samples.count)
		return error_new("no samples are left to export, and the Firefox Profiler opens no "
				 "profile without one");

	struct firefox_export export = {profile, .event = &profile->recording->events.items[event]};
	struct intern_table threads =
		INTERN_TABLE(offsetof(struct firefox_thread, tid) + sizeof(uint32_t),
			     sizeof(struct firefox_thread));

	sort_into_threads(&export, event, &threads);
	json_begin_object(&json, NULL);
	write_meta(&json, &export);
	json_begin_array(&json, "libs");
	json_end_array(&json);
	json_begin_array(&json, "threads");
	for (uint32_t i = 0; i < threads.count; i++) {
		struct firefox_thread *thread = intern_item(&threads, i);

		firefox_write_thread(&json, &export, thread, process_name(&threads, thread));
		array_free(&thread->samples);
	}
	json_end_array(&json);
	json_end_object(&json);
	intern_free(&threads);
	return NULL;
}
