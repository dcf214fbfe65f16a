#include "arguments.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/procfs.h"
#include "base/text.h"
#include "model/redaction.h"

char *arguments_read(uint32_t pid, const char *comm)
{
	AUTO_FREE char *path = must_asprintf("/proc/%" PRIu32 "/cmdline", pid);
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
	char text[LIMIT_ARGUMENTS + 1];
	ssize_t size = fd < 0 ? 0 : read(fd, text, sizeof(text));
	AUTO_FREE char *comm_now = size > 0 ? read_thread_name(pid, pid) : NULL;
	AUTO_ARRAY ARRAY(char *) words = {0};

	if (!comm_now || strcmp(comm_now, comm) != 0)
		return NULL;
	text[MIN(size, LIMIT_ARGUMENTS)] = '\0';
	for (char *word = text; word < text + MIN(size, LIMIT_ARGUMENTS); word += strlen(word) + 1)
		array_push(&words, word);
	if (size > LIMIT_ARGUMENTS)
		array_push(&words, "...");
	array_push(&words, NULL);

	AUTO_FREE char *joined = text_join_command(words.items);

	return redact_secrets(joined);
}
