/* What `list` prints. */
#pragma once

#include "events/event_catalog.h"
#include "output/terminal.h"

/* The many cache events that are not available get a row each only `in_full`. */
void event_list_print_text(const struct terminal *terminal, const struct event_catalog *catalog,
			   bool in_full);

void event_list_print_json(FILE *out, const struct event_catalog *catalog);
