/* Anyone's text inside SVG or HTML. */
#pragma once

#include <stdio.h>

/* text_escape(), also of the characters that XML forbids. The caller frees it. */
char *markup_printable(const char *text);

/* Writes that as the content of an element or of a quoted attribute. */
void markup_print(FILE *out, const char *text);
