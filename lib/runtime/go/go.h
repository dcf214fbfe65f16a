/* Go's runtime, which works for a goroutine on stacks other than the goroutine's own. */
#pragma once

#include "lib/runtime/runtime.h"

extern const struct runtime go_runtime;
