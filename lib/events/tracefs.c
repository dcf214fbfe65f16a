#include "events/tracefs.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/procfs.h"
#include "base/text.h"

#define USUAL_PLACE "/sys/kernel/tracing"
#define MOUNTS_LIMIT (16U << 20)

/* Where a line of /proc/mounts would have the events, or NULL. */
static const char *events_folder(char *mount, struct arena *arena)
{
	strsep(&mount, " ");

	const char *place = strsep(&mount, " "), *type = strsep(&mount, " ");

	if (type && !strcmp(type, "tracefs"))
		return arena_printf(arena, "%s/events", place);
	if (type && !strcmp(type, "debugfs"))
		return arena_printf(arena, "%s/tracing/events", place);
	return NULL;
}

static struct error *absence_error(void)
{
	AUTO_BUFFER struct buffer known = {0};

	error_free(file_read("/proc/filesystems", LIMIT_STRING, &known));
	if (known.size && !strstr(buffer_text(&known), "tracefs"))
		return error_new("this kernel has no tracefs; use one built with CONFIG_FTRACE, or "
				 "before Linux 4.1 mount debugfs");
	return error_new("tracefs is not mounted; run `%smount -t tracefs nodev " USUAL_PLACE "`%s",
			 geteuid() ? "sudo " : "", geteuid() ? ", then run as root" : "");
}

struct error *tracefs_find(struct arena *arena, const char **folder)
{
	AUTO_BUFFER struct buffer mounts = {0};
	const char *forbidden = NULL;

	error_free(file_read("/proc/mounts", MOUNTS_LIMIT, &mounts));
	for (char *rest = (char *)buffer_text(&mounts), *line; (line = strsep(&rest, "\n"));) {
		*folder = events_folder(line, arena);

		DIR *entries = *folder ? opendir(*folder) : NULL;

		if (entries) {
			closedir(entries);
			return NULL;
		}
		if (*folder && !forbidden && errno == EACCES)
			forbidden = *folder;
	}
	return forbidden ? error_new("this user may not read %s; run as %s", forbidden,
				     geteuid() ? "root" : "the host's root, outside any container")
			 : absence_error();
}

/* The kernel's spelling of an entry, or NULL. */
static const char *find_entry(const char *folder, const char *name, struct arena *arena)
{
	AUTO_ARRAY struct string_list entries = {0};
	struct arena scratch = {0};
	const char *found = NULL;

	read_entries(folder, &scratch, &entries);
	array_for_each(entry, &entries)
		if (!found && names_match(*entry, name))
			found = arena_printf(arena, "%s", *entry);
	arena_free(&scratch);
	return found;
}

static const char *find_system(const char *name, struct arena *arena, const char **folder)
{
	struct error *error = tracefs_find(arena, folder);

	error_free(error);
	return error ? NULL : find_entry(*folder, name, arena);
}

bool tracepoints_exist(const char *system, struct arena *arena)
{
	const char *folder = "";

	return find_system(system, arena, &folder);
}

bool tracepoint_find(const char *name, struct arena *arena, struct tracepoint *tracepoint)
{
	const char *colon = strchr(name, ':'), *folder = "";
	const char *system = colon ? find_system(arena_string(arena, name, (size_t)(colon - name)),
						 arena, &folder)
				   : NULL;
	const char *event =
		system ? find_entry(arena_printf(arena, "%s/%s", folder, system), colon + 1, arena)
		       : NULL;
	AUTO_BUFFER struct buffer format = {0};

	if (event)
		error_free(file_read(arena_printf(arena, "%s/%s/%s/format", folder, system, event),
				     LIMIT_STRING, &format));

	const char *id = find_field(buffer_text(&format), "ID");
	const char *fields = strstr(buffer_text(&format), "format:");

	if (!id || !fields)
		return false;
	*tracepoint = (struct tracepoint){
		arena_printf(arena, "%s:%s", system, event), strtoull(id, NULL, 10),
		arena_string(arena, fields, strlen(fields) - text_ends_with(fields, "\n"))};
	return true;
}

struct error *tracepoints_list(struct arena *arena, struct string_list *names)
{
	AUTO_ARRAY struct string_list systems = {0};
	const char *folder = "";

	TRY(tracefs_find(arena, &folder));
	read_entries(folder, arena, &systems);
	array_for_each(system, &systems) {
		AUTO_ARRAY struct string_list events = {0};

		/* These are the function tracer's own records. */
		if (strcmp(*system, "ftrace") != 0)
			read_entries(arena_printf(arena, "%s/%s", folder, *system), arena, &events);
		array_for_each(event, &events)
			if (strcmp(*event, "enable") != 0 && strcmp(*event, "filter") != 0)
				array_push(names, arena_printf(arena, "%s:%s", *system, *event));
	}
	return NULL;
}
