/* The helpers in 32-bit ARM's vectors page, which has no file. */
#pragma once

#include "lib/symbolize/provider.h"

extern const struct name_provider vectors_names;
