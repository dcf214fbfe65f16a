/* CPython. */
#pragma once

#include "lib/runtime/runtime.h"

extern const struct runtime python_runtime;
