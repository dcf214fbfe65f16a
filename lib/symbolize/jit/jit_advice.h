/* Says why generated code has no names or doubtful ones, and what its runtime needs. */
#pragma once

#include "jit_process.h"

/* For the sites that the process has counted. */
void jit_advise_on_log(const struct jit_process *process);

/* For a process whose code is mostly unnamed. With `if_known`, only for a runtime that it knows. */
void jit_advise_on_runtime(struct recording *recording, uint32_t pid, bool if_known);
