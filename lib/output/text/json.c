#include "output/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

static void put_quoted(const struct json *json, const char *text)
{
	fputc('"', json->out);
	while (*text) {
		uint32_t code = 0;
		size_t length = utf8_decode(text, &code);

		if (!length)
			fprintf(json->out, "\\\\x%02x", (uint8_t)*text);
		else if (code == '"' || code == '\\')
			fprintf(json->out, "\\%c", (char)code);
		else if (text_is_control(code))
			fprintf(json->out, "\\u%04" PRIx32, code);
		else
			fwrite_unlocked(text, 1, length, json->out);
		text += MAX(length, 1);
	}
	fputc('"', json->out);
}

static void new_line(const struct json *json, unsigned depth)
{
	fprintf(json->out, "\n%*s", 2 * (int)depth, "");
}

static void begin_value(struct json *json, const char *key)
{
	if (json->after_value)
		fputc(',', json->out);
	if (json->depth && json->depth <= json->indented_depth)
		new_line(json, json->depth);
	else if (json->after_value && !json->is_dense)
		fputc(' ', json->out);
	if (key) {
		put_quoted(json, key);
		fputs(": ", json->out);
	}
	json->after_value = true;
}

static void begin_container(struct json *json, const char *key, char bracket)
{
	begin_value(json, key);
	fputc(bracket, json->out);
	json->depth++;
	json->after_value = false;
}

static void end_container(struct json *json, char bracket)
{
	if (json->after_value && json->depth <= json->indented_depth)
		new_line(json, json->depth - 1);
	fputc(bracket, json->out);
	json->after_value = --json->depth > 0;
	if (!json->depth)
		fputc('\n', json->out);
}

void json_begin_object(struct json *json, const char *key)
{
	begin_container(json, key, '{');
}

void json_end_object(struct json *json)
{
	end_container(json, '}');
}

void json_begin_array(struct json *json, const char *key)
{
	begin_container(json, key, '[');
}

void json_end_array(struct json *json)
{
	end_container(json, ']');
}

static void put_literal(struct json *json, const char *key, const char *literal)
{
	begin_value(json, key);
	fputs(literal, json->out);
}

void json_string(struct json *json, const char *key, const char *text)
{
	if (!text) {
		json_null(json, key);
		return;
	}
	begin_value(json, key);
	put_quoted(json, text);
}

void json_unsigned(struct json *json, const char *key, uint64_t value)
{
	begin_value(json, key);
	fprintf(json->out, "%" PRIu64, value);
}

void json_signed(struct json *json, const char *key, int64_t value)
{
	begin_value(json, key);
	fprintf(json->out, "%" PRId64, value);
}

void json_number(struct json *json, const char *key, double value, int decimals)
{
	if (!isfinite(value)) {
		json_null(json, key);
		return;
	}

	AUTO_FREE char *text = must_asprintf("%.*f", MAX(decimals, 1), value);

	for (char *last = text + strlen(text) - 1; *last == '0' && last[-1] != '.'; last--)
		*last = '\0';
	put_literal(json, key, text);
}

void json_address(struct json *json, const char *key, uint64_t address)
{
	begin_value(json, key);
	fprintf(json->out, "\"0x%" PRIx64 "\"", address);
}

void json_bool(struct json *json, const char *key, bool value)
{
	put_literal(json, key, value ? "true" : "false");
}

void json_null(struct json *json, const char *key)
{
	put_literal(json, key, "null");
}

void json_warnings(struct json *json, const struct warnings *warnings)
{
	json_begin_array(json, "warnings");
	array_for_each(warning, warnings) {
		AUTO_FREE char *message = warning_text(warning);

		json_begin_object(json, NULL);
		json_string(json, "code", warning->code);
		json_string(json, "message", message);
		json_end_object(json);
	}
	json_end_array(json);
}
