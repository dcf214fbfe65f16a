#include "result_text.h"

#include <regex.h>
#include <unistd.h>

#include "base/memory.h"

/* Enough for a long command line in a title, or one deep stack. */
#define START_SIZE 65536

#define FIELD "[^\n]*"
#define SEPARATOR "[^[:alnum:]\n]+"

static const char *const starts[] = {
	"^Counts for ",
	"^[{][[:space:]]*\"schema\": ?[0-9]+,[[:space:]]*\"(time_ns|command)\":",
	"^(time_ns,)?name,scope,count,unit,status,",
	/* stat -x: the count, its unit and name, the time that it ran, and that as a share. */
	"^" FIELD "[0-9>]" SEPARATOR FIELD SEPARATOR FIELD SEPARATOR "[0-9]+" SEPARATOR
	"[0-9]{1,3}[.][0-9]{2}" SEPARATOR,
	"^<!DOCTYPE html>\n.* - armprof</title>\n",
	("^<[?]xml [^\n]*\n<svg [^ ]* width=\"[0-9]+\" height=\"[0-9]+\" viewBox=\"[0-9 ]+\">\n"
	 "<title>[^<]*</title>\n<style>\n"),
	"^[{]\"meta\":.*\"importedFrom\": ?\"armprof\"",
	/* Folded stacks. */
	"^([^\n]*;[^\n]* [0-9]+\n)+[^\n]*$",
};

static bool matches(const char *text, const char *pattern)
{
	regex_t compiled;

	if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB))
		memory_exhausted();

	bool found = !regexec(&compiled, text, 0, NULL, 0);

	regfree(&compiled);
	return found;
}

bool is_result_text(int fd)
{
	char text[START_SIZE + 1];
	ssize_t size = pread(fd, text, START_SIZE, 0);

	if (size <= 0)
		return false;
	text[size] = '\0';
	/* Names may be in any encoding, and what is invalid in the locale's matches nothing. */
	for (char *at = text; *at; at++)
		if ((unsigned char)*at > '~')
			*at = '?';
	for (size_t i = 0; i < COUNT_OF(starts); i++)
		if (matches(text, starts[i]))
			return true;
	return false;
}
