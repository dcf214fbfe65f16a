/* Anyone's text inside SVG or HTML. */
#pragma once

#include <stdio.h>

/* Writes what text_escape() gives as the content of an element or of a quoted attribute. */
void markup_print(FILE *out, const char *text);
