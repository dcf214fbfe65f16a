#include "session/session.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/text.h"
#include "format/data.h"
#include "pipeline/read.h"
#include "profile/quality.h"
#include "profile/sampled_metrics.h"

static int is_recording_name(const struct dirent *entry)
{
	return entry->d_name[0] != '.' && text_ends_with(entry->d_name, ".data");
}

struct error *session_list_files(const char *path, struct arena *arena, struct string_list *files)
{
	AUTO_FREE struct dirent **entries = NULL;
	struct error *error = NULL;
	struct stat status;

	if (stat(path, &status) || !S_ISDIR(status.st_mode)) {
		array_push(files, path);
		return NULL;
	}

	int count = scandir(path, &entries, is_recording_name, versionsort);

	if (count < 0)
		return error_errno(errno, "%s", path);
	/* perf record --threads leaves such a folder, and the reader knows what to say of it. */
	const char *of_perf = arena_printf(arena, "%s/data", path);

	if (!count && !stat(of_perf, &status) && S_ISREG(status.st_mode))
		array_push(files, of_perf);
	else if (!count)
		return error_new(
			"%s is a folder, and has no *.data file; record into it with -o %s/1.data",
			path, path);
	for (int i = 0; i < count; i++) {
		const char *file =
			arena_printf(arena, "%s%s%s", path, text_ends_with(path, "/") ? "" : "/",
				     entries[i]->d_name);

		if (!error && !stat(file, &status) && !S_ISREG(status.st_mode))
			error = error_new("%s is not a regular file; move it out of the folder",
					  file);
		array_push(files, file);
		free(entries[i]);
	}
	return error;
}

struct files_by_run session_group_by_run(const struct string_list *files)
{
	struct files_by_run runs = {0};
	struct map number_by_id = {0};

	array_for_each(file, files) {
		/* One alone may be a pipe, which can be read only once. */
		uint64_t id = files->count > 1 ? data_read_run_of_part(*file) : 0;
		size_t number = (id ? map_get(&number_by_id, id) : 0) ?: runs.count + 1;

		map_set(&number_by_id, id, number);
		array_extend(&runs, number);
		array_push(&runs.items[number - 1], *file);
	}
	map_free(&number_by_id, NULL);
	return runs;
}

static struct profile *begin_profile(struct session *session, enum read_extent extent)
{
	session->options.keep_samples = extent == READ_SAMPLES || extent == READ_ONE_EVENTS_SAMPLES;
	session->options.span = &session->filter;
	return profile_create(&session->options);
}

static struct error *take_view(const struct session *session, const struct profile *profile,
			       enum read_extent extent, struct profile **view)
{
	bool has_metrics = session->metrics &&
			   sampled_metrics_are_wanted(profile->recording, session->metrics);

	TRY(profile_query(
		profile,
		&(struct query){&session->filter, extent >= READ_ONE_EVENT && !has_metrics}, view));
	quality_add_warnings(*view);
	return NULL;
}

static struct error *read_files(struct profile *profile, const struct string_list *paths,
				struct arena *arena)
{
	AUTO_ARRAY struct string_list files = {0};

	array_for_each(path, paths)
		TRY(session_list_files(*path, arena, &files));
	array_for_each(file, &files)
		TRY(pipeline_read(*file, profile->recording, profile->store,
				  profile_sink(profile)));
	return NULL;
}

struct error *session_load(struct session *session, const struct string_list *paths,
			   enum read_extent extent, struct profile **view)
{
	AUTO(profile) *profile = begin_profile(session, extent);
	struct arena arena = {0};
	struct error *error = read_files(profile, paths, &arena);

	arena_free(&arena);
	return error ?: take_view(session, profile, extent, view);
}

struct error *session_load_input(struct session *session, struct input *input, const char *path,
				 struct profile **view)
{
	AUTO(profile) *profile = begin_profile(session, READ_TALLIES);

	TRY(pipeline_read_input(input, path, profile->recording, profile->store,
				profile_sink(profile)));
	return error_wrap(take_view(session, profile, READ_TALLIES, view), "%s", path);
}

void session_free(struct session *session)
{
	array_free(&session->options.search.sysroots);
	array_free(&session->options.search.debug_dirs);
	array_free(&session->options.trace_fields);
	filter_free(&session->filter);
}
