#include "model/warning.h"

#include <string.h>

void warnings_add(struct warnings *warnings, const char *code, const char *format, ...)
{
	char *message = FORMAT_ARGUMENTS(format);

	array_for_each(known, warnings) {
		if (strcmp(known->code, code) == 0 && strcmp(known->message, message) == 0) {
			free(message);
			return;
		}
	}
	array_push(warnings, (struct warning){must_strdup(code), message});
}

bool warnings_have(const struct warnings *warnings, const char *code)
{
	array_for_each(warning, warnings)
		if (strcmp(warning->code, code) == 0)
			return true;
	return false;
}

void warnings_free(struct warnings *warnings)
{
	array_for_each(warning, warnings) {
		free(warning->code);
		free(warning->message);
	}
	array_free(warnings);
}
