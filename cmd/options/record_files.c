/* The options of `record` that say which files it makes. */
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "record.h"

#define SMALLEST_MAX_SIZE 1024
#define SHORTEST_PART (100 * NS_PER_MS)
#define SMALLEST_PART 4096

enum {
	OPTION_MAX_SIZE = 0x180,
	OPTION_NO_BACKUP,
	OPTION_KEEP_LAST,
	OPTION_SWITCH_OUTPUT,
	OPTION_SWITCH_MAX_FILES,
	OPTION_ON_FILE,
};

static const struct argp_option option_list[] = {
	{NULL, 0, NULL, 0, "Output:", 11},
	{"output", 'o', "FILE", 0, "Default armprof.data; - streams to standard output", 0},
	{"no-backup", OPTION_NO_BACKUP, NULL, 0, "Do not keep the earlier recording as FILE.old",
	 0},
	{"max-size", OPTION_MAX_SIZE, "SIZE", 0, "End the recording, complete, at this size", 0},
	{"keep-last", OPTION_KEEP_LAST, "TIME|SIZE", 0,
	 "Hold only this much of the past (30s, 4M), in memory. It is written at the end, and to a "
	 "numbered file on --control's dump or, when attached, SIGUSR2",
	 0},
	{"switch-output", OPTION_SWITCH_OUTPUT, "TIME|SIZE", 0,
	 "Start a new numbered file this often (5m, 1M)", 0},
	{"switch-max-files", OPTION_SWITCH_MAX_FILES, "N", 0,
	 "Delete this run's oldest numbered files beyond N", 0},
	{"on-file", OPTION_ON_FILE, "COMMAND", 0,
	 "Run a shell command for each finished file, with its path as $1", 0},
	{"quiet", 'q', NULL, 0, "No progress or summary line", 0},
	{0},
};

static struct error *parse_part(const char *text, struct time_or_size *amount)
{
	TRY(parse_time_or_size(text, amount));
	if (amount->ns < SHORTEST_PART && amount->bytes < SMALLEST_PART)
		return error_new("'%s' is below the minimum of %s or %s", text,
				 format_duration(SHORTEST_PART).text,
				 format_size(SMALLEST_PART).text);
	return NULL;
}

static struct error *check_together(const struct record_options *options)
{
	const struct archiver_options *archive = &options->archive;
	bool keeps_past = time_or_size_is_set(&archive->keep_last);

	if (keeps_past && time_or_size_is_set(&archive->switch_every))
		return error_new("--keep-last holds the past in memory, and --switch-output writes "
				 "all of it; give one");
	if (keeps_past && archive->max_size)
		return error_new(
			"--max-size ends a recording, and --keep-last is for one that goes "
			"on; give the size to --keep-last");
	if (options->aftercare.max_files && !archiver_makes_parts(archive))
		return error_new(
			"--switch-max-files limits numbered files; give --switch-output or "
			"--keep-last too");
	if (options->aftercare.command && strcmp(archive->path, "-") == 0)
		return error_new("--on-file needs a file, and -o - makes none");
	return NULL;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct record_options *options = state->input;
	struct archiver_options *archive = &options->archive;
	uint64_t number = 0;

	switch (key) {
	case 'o':
		archive->path = strcmp(value, "/dev/stdout") == 0 ? "-" : value;
		break;
	case OPTION_NO_BACKUP:
		archive->no_backup = true;
		break;
	case OPTION_MAX_SIZE:
		command_check_option("--max-size", parse_size(value, SMALLEST_MAX_SIZE, UINT64_MAX,
							      &archive->max_size));
		break;
	case OPTION_KEEP_LAST:
		command_check_option("--keep-last", parse_part(value, &archive->keep_last));
		break;
	case OPTION_SWITCH_OUTPUT:
		command_check_option("--switch-output", parse_part(value, &archive->switch_every));
		break;
	case OPTION_SWITCH_MAX_FILES:
		command_check_option("--switch-max-files",
				     parse_count(value, 1, INT32_MAX, &number));
		options->aftercare.max_files = number;
		break;
	case OPTION_ON_FILE:
		/* Or the recording itself would be run. */
		if (!value[strspn(value, " \t\n")])
			command_check_option("--on-file", error_new("the command is empty"));
		options->aftercare.command = value;
		break;
	case 'q':
		options->quiet = true;
		break;
	case ARGP_KEY_SUCCESS:
		command_check_option(NULL, check_together(options));
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

const struct argp record_files_argp = {.options = option_list, .parser = parse_option};
