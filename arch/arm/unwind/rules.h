/* The ways to find a frame's rule without DWARF. Each is false where it cannot be sure. */
#pragma once

#include "frame_state.h"

/* The best of the ways below. */
bool rule_from_code(const struct code_site *site, enum isa isa, struct frame_rule *rule);

/* Those of them that do not depend on where the function starts and ends. */
bool rule_from_any_function(const struct code_site *site, enum isa isa, struct frame_rule *rule);

/* Replaces a rule from CFI where the instructions prove another. */
void rule_correct(const struct code_site *site, enum isa isa, struct frame_rule *rule);

/* Reads forward from the pc, to see what the function will do to return. */
bool rule_from_epilogue(const struct code_site *site, enum isa isa, struct frame_rule *rule);

/* Reads from the function's first instruction to the pc. */
bool rule_from_prologue(const struct code_site *site, enum isa isa, struct frame_rule *rule);

/* The same for a function whose start is unknown, by searching backward for a prologue. */
bool rule_from_nearest_prologue(const struct code_site *site, enum isa isa,
				struct frame_rule *rule);

/* 0 unless the entry has a rule. */
uint64_t start_of_exidx_entry(const struct code_site *site);

/* From .ARM.exidx, which holds only where the frame is whole. */
bool rule_from_exidx(const struct code_site *site, struct frame_rule *rule);

/* Whether the frame is as it will be at a call: past the prologue, before any epilogue. */
bool frame_is_whole(const struct code_site *site, enum isa isa);

/* See `is_near_frame_change` and `rule_at_frame_change` of struct arch. */
bool frame_changes_soon(const struct code_site *site, enum isa isa);
bool rule_from_frame_change(const struct code_site *site, enum isa isa, struct frame_rule *rule);

/* As frame_is_whole(), where every computed jump is known to stay within a whole frame. */
bool frame_is_whole_at_jumps(const struct code_site *site, enum isa isa);

static inline bool site_knows_function(const struct code_site *site)
{
	return site->function_start != site->function_end;
}
