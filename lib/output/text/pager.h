/* A stream that starts the user's pager once it has outgrown the screen. */
#pragma once

#include <stdio.h>

#include "base/error.h"

struct pager;

/* NULL, with `out` unchanged, if there is no pager to run. */
struct pager *pager_open(unsigned screen_lines, FILE **out);

/* Closes the stream, and waits until the user leaves the pager. */
struct error *pager_close(struct pager *pager);
