/* The pages of `top`, for a recording or for a live run. It needs the screen open. */
#pragma once

#include "output/annotate.h"
#include "profile/filter.h"
#include "profile/history.h"
#include "profile/report.h"

struct browser_options {
	struct report_options report; /* what to begin with; its metrics are not used */
	const struct metric_choice *metrics;
	struct annotate_options annotate;
	const struct filter *filter; /* for a live run */
	unsigned window;	     /* how many of its intervals count as recent */
};

struct browser;

/* With `recording`, a view, or else with `history`. Those and the options must outlive it. */
struct browser *browser_create(const struct browser_options *options, struct profile *recording,
			       const struct history *history);

/* Another interval has ended. */
void browser_update(struct browser *browser);

/* No more will, for that reason. The totals are shown. */
void browser_note_end(struct browser *browser, const char *reason);

/* A message that stays until the next key. */
PRINTF_LIKE(2) void browser_say(struct browser *browser, const char *format, ...);

enum browser_request {
	BROWSER_GO_ON,
	BROWSER_SAVE,
	BROWSER_QUIT
};

/* Acts on the keys that have been pressed, and brings the screen up to date. Does not wait. */
enum browser_request browser_serve(struct browser *browser);

void browser_destroy(struct browser *browser);
DEFINE_AUTO(browser)
