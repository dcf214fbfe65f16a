/* The files in assets/, as strings. */
#pragma once

extern const char picture_style[], page_style[], page_body[];

/* The viewer's modules, each after those that it imports. */
extern const char page_modules[];
