#include "cgroup.h"

#include <dirent.h>
#include <mntent.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"

#define HEX_DIGITS "0123456789abcdef"
#define CONTAINER_ID_LENGTH 64
#define SHORTEST_CONTAINER_ID 4
#define MOST_LISTED 4

/* The first version's hierarchy has the controller if it is mounted, and else the second's. */
static char *find_hierarchy(void)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	char *found = NULL;

	for (const struct mntent *mount; mounts && (mount = getmntent(mounts));) {
		bool is_first =
			!strcmp(mount->mnt_type, "cgroup") && hasmntopt(mount, "perf_event");

		if (is_first || (!found && !strcmp(mount->mnt_type, "cgroup2"))) {
			free(found);
			found = must_strdup(mount->mnt_dir);
		}
	}
	if (mounts)
		endmntent(mounts);
	return found;
}

/* "ID", or "RUNTIME-ID.scope" under systemd; but not the group of a container's monitor. */
static bool is_container(const char *entry, const char *start)
{
	const char *dash = strrchr(entry, '-'), *id = dash ? dash + 1 : entry;

	return strlen(start) >= SHORTEST_CONTAINER_ID &&
	       strspn(id, HEX_DIGITS) == CONTAINER_ID_LENGTH && text_starts_with(id, start) &&
	       !strstr(entry, "-conmon-") && !text_ends_with(entry, ".mount");
}

static bool is_called(const char *entry, const char *name)
{
	static const char *const endings[] = {"", ".service", ".scope", ".slice"};

	for (size_t i = 0; i < COUNT_OF(endings) && text_starts_with(entry, name); i++)
		if (!strcmp(entry + strlen(name), endings[i]))
			return true;
	return is_container(entry, name);
}

/* A group holds those inside it, so a match is not searched further. */
static void search(const char *top, const char *name, struct arena *arena,
		   struct string_list *matches)
{
	AUTO_ARRAY struct string_list folders = {0};

	array_push(&folders, top);
	for (size_t i = 0; i < folders.count; i++) {
		const char *folder = folders.items[i];
		DIR *entries = opendir(folder);

		for (const struct dirent *entry; entries && (entry = readdir(entries));) {
			if (entry->d_type != DT_DIR || entry->d_name[0] == '.')
				continue;

			struct string_list *list =
				is_called(entry->d_name, name) ? matches : &folders;

			array_push(list, arena_printf(arena, "%s/%s", folder, entry->d_name));
		}
		if (entries)
			closedir(entries);
	}
}

static struct error *explain_choice(const char *name, const struct string_list *matches,
				    size_t top_length)
{
	AUTO_BUFFER struct buffer paths = {0};

	for (size_t i = 0; i < MIN(matches->count, MOST_LISTED); i++)
		buffer_printf(&paths, "%s%s", i ? ", " : "", matches->items[i] + top_length);
	return error_new("%zu cgroups are called '%s'; give the path of one: %s%s", matches->count,
			 name, buffer_text(&paths), matches->count > MOST_LISTED ? ", ..." : "");
}

static bool is_inside(const char *top, const char *path)
{
	struct stat hierarchy, group;

	return !stat(top, &hierarchy) && !stat(path, &group) && S_ISDIR(group.st_mode) &&
	       group.st_dev == hierarchy.st_dev;
}

static struct error *search_one(const char *top, const char *name, char **folder)
{
	AUTO_ARRAY struct string_list matches = {0};
	struct arena arena = {0};
	struct error *error = NULL;

	search(top, name, &arena, &matches);
	if (matches.count == 1)
		*folder = must_strdup(matches.items[0]);
	else if (matches.count)
		error = explain_choice(name, &matches, strlen(top));
	else
		error = error_new(
			"no cgroup in %s is called '%s'; /proc/PID/cgroup has a process's", top,
			name);
	arena_free(&arena);
	return error;
}

struct error *cgroup_find(const char *name, char **folder)
{
	AUTO_FREE char *top = find_hierarchy();

	if (!top)
		return error_new(
			"no cgroups are mounted; run `mount -t cgroup2 none /sys/fs/cgroup`");

	AUTO_FREE char *below = must_asprintf("%s/%s", top, name);

	if (*name == '/' && is_inside(top, name))
		*folder = must_strdup(name);
	else if (is_inside(top, below))
		*folder = TAKE(below);
	else
		return search_one(top, name, folder);
	return NULL;
}

static bool read_microseconds(const char *text, const char *key, uint64_t *ns)
{
	const char *line = text ? strstr(text, key) : NULL;

	*ns = line ? strtoull(line + strlen(key), NULL, 10) * NS_PER_US : 0;
	return line;
}

bool cgroup_cpu_time(const char *folder, struct cpu_time *time)
{
	AUTO_FREE char *path = must_asprintf("%s/cpu.stat", folder);
	AUTO_FREE char *text = file_read_text(path);

	return read_microseconds(text, "user_usec ", &time->user_ns) &&
	       read_microseconds(text, "system_usec ", &time->system_ns);
}
