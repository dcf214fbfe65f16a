/* A recording's modules: which are the same, and which ids are free. */
#pragma once

#include "model/recording.h"

/* Frees those not kept, and moves the others' strings into the recording's pool, which is new. */
void module_table_forget(struct recording *recording, const bool *keep);

void module_table_free(struct recording *recording);
