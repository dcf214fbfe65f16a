/* Anyone's text inside SVG or HTML. */
#pragma once

#include "output/json.h"

/* Writes what text_escape() gives as the content of an element or of a quoted attribute. */
void markup_print(FILE *out, const char *text);

/* The same text for a script to show. */
void markup_put_json_text(struct json *json, const char *key, const char *text);

void markup_print_base64(FILE *out, const uint8_t *bytes, size_t size);
