/* The file and line of interpreted code. Its functions are always in the recording. */
#pragma once

#include "provider.h"

extern const struct name_provider script_names;
