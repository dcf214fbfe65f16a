/* What the screen has around a page. */
#pragma once

#include "page.h"

struct frame_status {
	const char *ending;  /* why a live run is over, or NULL */
	const char *message; /* or NULL */
	bool is_typing;	     /* the page's search */
	bool can_go_back;
};

/* Shows the page, which is built if the excerpt has a view. */
void frame_show(struct excerpt *excerpt, struct page *page, const struct frame_status *status);
