/* `top` on a run as it goes. */
#pragma once

#include "cmd/options/top.h"

/* Returns the exit status. */
int top_watch(struct top_options *options);
