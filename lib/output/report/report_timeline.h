/* The timeline of one event. */
#pragma once

#include "output/json.h"
#include "output/terminal.h"
#include "profile/timeline.h"

void print_timeline(const struct terminal *terminal, const struct timeline *timeline);

/* The "timeline" member. */
void write_timeline(struct json *json, const struct timeline *timeline);
