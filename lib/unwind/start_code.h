/* The code that starts a program or a thread, where a chain is whole. `function` may be NULL. */
#pragma once

#include "lib/unwind/step.h"

bool start_is_in_entry(struct object *object, const struct code_site *site,
		       const struct symbol *function);

/* As the flags of struct step. */
bool start_is_start_up(struct object *object, const struct symbol *function);
bool start_is_in_clone(const struct arch *arch, struct code_site site);

/* The kind of step for a site in the entry function. */
enum step_kind start_plan_in_entry(const struct arch *arch, const struct code_site *site,
				   struct step_plan *plan);

/* Whether an address in that stretch may be in the entry function or in start-up code. */
bool start_may_be_near(const struct object *object, uint64_t elf_vaddr,
		       const struct unlisted_stretch *stretch);
