/*
 * The rules at calls that were passed on the way to a return, kept in the code's memo. A later
 * search can end at the first of them that it meets. Only 32-bit ARM's usual frame is kept: one of
 * fixed size, whose registers were saved by one push.
 */
#pragma once

#include "paths.h"

/* `path` has returned with that rule for its origin. */
void call_rules_remember(const struct code *code, const struct path *path,
			 const struct frame_rule *rule);

/* The rule for the origin of a path that is about to go on after a call. */
bool call_rules_recall(const struct code *code, const struct path *path, struct frame_rule *rule);
