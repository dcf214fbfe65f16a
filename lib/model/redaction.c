#include "model/redaction.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/text.h"

#define MASK "***"
#define QUOTE_IN_QUOTES "'\\''"

/* The length of a name for a secret at the start of `text`, or 0. A dash may be _ or missing. */
static size_t secret_name_length(const char *text)
{
	static const char *const names[] = {
		"password", "passwd",	  "passphrase", "secret",      "token",
		"api-key",  "access-key", "secret-key", "private-key", "authorization"};

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const char *name = names[i], *at = text;

		for (; *name == '-' || (*name && *name == tolower((unsigned char)*at)); name++)
			at += *name != '-' || *at == '-' || *at == '_';
		if (!*name && !isalnum((unsigned char)*at) && *at != '-' && *at != '_')
			return (size_t)(at - text);
	}
	return 0;
}

/* The quote that ends a word, inside which `text` lies. */
static const char *closing_quote(const char *text)
{
	while (*(text = strchrnul(text, '\'')) && text_starts_with(text, QUOTE_IN_QUOTES))
		text += strlen(QUOTE_IN_QUOTES);
	return text;
}

struct stretch {
	const char *start, *end;
};

/* `word` is where the text since the last space begins, and `after` where the name ends. */
static struct stretch value_of(const char *word, const char *after)
{
	const char *value = after + (*after == '"');
	bool is_header = *value == ':' && value[1] == ' ';
	bool is_option = *value == ' ' && *word == '-' && value[1] != '-';

	if (*value != '=' && !is_option && !(*value == ':' && value[1] != ':'))
		return (struct stretch){0};
	value += 1 + is_header;
	if (*value == '"')
		return (struct stretch){value + 1, strchrnul(value + 1, '"')};
	if (text_starts_with(value, QUOTE_IN_QUOTES)) {
		value += strlen(QUOTE_IN_QUOTES);
		return (struct stretch){value, strchrnul(value, '\'')};
	}
	if (*value == '\'' && is_option)
		return (struct stretch){value + 1, closing_quote(value + 1)};
	if (is_header)
		return (struct stretch){value, value + strcspn(value, "'\"")};
	if (word[0] == '\'' && word[1] == '-')
		return (struct stretch){value, closing_quote(value)};
	return (struct stretch){value, value + strcspn(value, " '\"&")};
}

/* Of "://USER:PASSWORD@". */
static struct stretch password_in_url(const char *text)
{
	const char *user = text + strlen("://");
	const char *end = memrchr(user, '@', strcspn(user, " '\"/"));
	const char *colon = end ? memchr(user, ':', (size_t)(end - user)) : NULL;

	return colon ? (struct stretch){colon + 1, end} : (struct stretch){0};
}

char *redact_secrets(const char *command)
{
	AUTO_BUFFER struct buffer masked = {0};
	const char *word = command, *kept = command;

	for (const char *at = command; *at;) {
		size_t length = secret_name_length(at);
		struct stretch secret = {0};

		if (length)
			secret = value_of(word, at + length);
		else if (*at == ':' && text_starts_with(at, "://"))
			secret = password_in_url(at);
		if (secret.start == secret.end) {
			word = *at++ == ' ' ? at : word;
			continue;
		}
		buffer_printf(&masked, "%.*s" MASK, (int)(secret.start - kept), kept);
		at = kept = secret.end;
	}
	return must_asprintf("%s%s", buffer_text(&masked), kept);
}

char *redact_arguments(const char *command)
{
	const char *end = strchrnul(*command == '\'' ? closing_quote(command + 1) : command, ' ');

	return must_asprintf("%.*s%s", (int)(end - command), command, *end ? " ..." : "");
}

char *redact_wait(const char *what)
{
	bool is_bare = text_starts_with(what, "futex") || text_starts_with(what, "the kernel's ") ||
		       text_starts_with(what, "system call ");

	return is_bare ? must_strdup(what) : redact_arguments(what);
}
