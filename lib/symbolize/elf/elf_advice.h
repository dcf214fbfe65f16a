/* Says why a file's names or lines are missing, and how to get them. */
#pragma once

#include "lib/symbolize/provider.h"

/* False if there is nothing to say. */
bool elf_advise(struct naming *naming, const struct name_tally *tally);
