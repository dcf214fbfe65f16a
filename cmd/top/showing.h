/* What a live run and a recording share: the options of the screen, and the table without one. */
#pragma once

#include "cmd/options/top.h"
#include "ui/browser.h"

struct browser_options top_browser_options(const struct top_options *options);

/* `iteration` counts from 1. */
struct error *top_print_table(const struct top_options *options, struct profile *view,
			      uint64_t iteration);
