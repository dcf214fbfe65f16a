/* Prologues, epilogues and leaves within assembly whose table gives one rule for all of it. */
#include "landmarks.h"
#include "rules.h"

/* From the save of lr to a prologue's last move of sp or the frame pointer. */
#define PROLOGUE_TAIL 3

struct frame_change {
	uint64_t save; /* of lr, in the prologue that the pc is in; or 0 */
	bool returns;
};

static uint64_t save_just_before(const struct code *code, enum isa isa, uint64_t address)
{
	for (unsigned back = 1; isa != ISA_THUMB && back <= PROLOGUE_TAIL; back++)
		if (saves_lr_at(code, isa, address - 4 * back))
			return address - 4 * back;
	return 0;
}

/* A move of sp alone is none: the interpreter does that on its way into a trace. */
static struct frame_change find_change(const struct code_site *site, enum isa isa)
{
	uint32_t frame_bases = 1U << convention_of(isa)->sp | convention_of(isa)->frame_pointers;
	struct arm_instruction next = {0};
	struct frame_change change = {0};
	uint64_t pc = site->pc;

	for (unsigned i = 0; i < NEAR_INSTRUCTIONS; i++, pc += next.size) {
		instruction_decode(&site->code, isa, pc, next.it_state, &next);
		change.returns = next.flow == FLOW_RETURN;
		if (saves_lr_at(&site->code, isa, pc))
			change.save = pc;
		else if (next.writes & frame_bases && !change.returns)
			change.save = save_just_before(&site->code, isa, pc);
		if (change.save || change.returns ||
		    (next.flow != FLOW_NEXT && next.condition == ALWAYS))
			break;
	}
	return change;
}

bool frame_changes_soon(const struct code_site *site, enum isa isa)
{
	struct frame_change change = find_change(site, isa);

	return change.save || change.returns;
}

bool rule_from_frame_change(const struct code_site *site, enum isa isa, struct frame_rule *rule)
{
	uint64_t save = find_change(site, isa).save;
	struct code_site prologue = *site;

	if (!save)
		return rule_from_epilogue(site, isa, rule);
	prologue.function_start = prologue_start(&site->code, isa, save);
	prologue.function_end = save + 4 * (PROLOGUE_TAIL + 1);
	return site->pc >= prologue.function_start && rule_from_prologue(&prologue, isa, rule);
}
