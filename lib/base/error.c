#include "base/error.h"

#include <string.h>

#include "base/memory.h"

static struct error *error_of(int code, char *message)
{
	struct error *error = NEW(struct error);

	error->code = code;
	error->message = message;
	return error;
}

struct error *error_new(const char *format, ...)
{
	return error_of(0, FORMAT_ARGUMENTS(format));
}

struct error *error_errno(int code, const char *format, ...)
{
	AUTO_FREE char *context = FORMAT_ARGUMENTS(format);

	return error_of(code, must_asprintf("%s: %s", context, strerror(code)));
}

struct error *error_cause(int code)
{
	return error_of(code, must_strdup(strerror(code)));
}

struct error *error_wrap(struct error *error, const char *format, ...)
{
	if (!error)
		return NULL;

	AUTO_FREE char *context = FORMAT_ARGUMENTS(format);
	char *message = must_asprintf("%s: %s", context, error->message);

	free(error->message);
	error->message = message;
	return error;
}

struct error *error_first(struct error *first, struct error *second)
{
	if (!first)
		return second;
	error_free(second);
	return first;
}

void error_free(struct error *error)
{
	if (error)
		free(error->message);
	free(error);
}
