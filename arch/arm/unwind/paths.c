#include "paths.h"

#include "arch/arm/decode/inline_data.h"
#include "arch/arm/decode/literals.h"

#define PENDING_LIMIT 1024
#define VISITS_SPAN 32		 /* bytes of code whose waypoints share one entry of the map */
#define CONDITIONAL_LOOK_BACK 12 /* bytes of A32 */

void path_init(struct path *path, enum isa isa, uint64_t address)
{
	path->address = address;
	path->isa = isa;
	path->it_state = path->passed_count = 0;
	path->assumed = ALWAYS;
	path->unsettled = path->has_called = path->is_returning = false;
	state_init(&path->state, isa);
}

static void pass_call(struct path *path)
{
	state_call(&path->state);
	path->has_called = true;
	if (path->passed_count < PASSED_CALLS && path_can_note_call(path))
		path->passed_calls[path->passed_count++] = path_return_address(path);
}

static bool moves_sp(const struct path *path, const struct arm_instruction *instruction)
{
	return bit(instruction->writes, path->state.convention->sp);
}

/* Reads the conditional instructions that lead up to the path's start. */
static void recover_conditions(struct path *path, const struct code *code)
{
	uint64_t address = path->isa == ISA_THUMB
				   ? thumb_block_start(code, path->address)
				   : path->address - MIN(path->address, CONDITIONAL_LOOK_BACK);
	struct arm_instruction earlier;

	for (; address < path->address; address += earlier.size) {
		instruction_decode(code, path->isa, address, path->it_state, &earlier);
		path->it_state = earlier.it_state;
		if (earlier.condition == ALWAYS || earlier.flow != FLOW_NEXT)
			path->unsettled = false;
		else if (moves_sp(path, &earlier))
			path->unsettled = true;
	}
	instruction_decode(code, path->isa, path->address, path->it_state, &earlier);
	path->unsettled &= earlier.condition != ALWAYS;
}

void path_init_at_site(struct path *path, enum isa isa, const struct code_site *site)
{
	path_init(path, isa, site->pc);
	if (site->is_return) {
		pass_call(path);
		path->is_returning = true;
	} else if (isa != ISA_A64) {
		recover_conditions(path, &site->code);
	}
}

struct explorer explorer_at_site(const struct code_site *site, unsigned budget, void *context)
{
	return (struct explorer){
		.code = &site->code,
		.function_start = site->function_start,
		.function_end = site->function_end,
		.budget = budget,
		.context = context,
	};
}

/* A path is large, and most of it is slots that are not in use. */
static void copy_path(struct path *to, const struct path *from)
{
	memcpy(to, from,
	       (const char *)(from->state.slots + from->state.slot_count) - (const char *)from);
}

static void defer(struct explorer *explorer, const struct path *path)
{
	__auto_type pending = &explorer->pending[path->has_called];

	if (pending->count == PENDING_LIMIT)
		return;
	array_reserve(pending, pending->count + 1);
	copy_path(&pending->items[pending->count++], path);
}

static void settle(struct path *path)
{
	path->assumed = ALWAYS;
	path->unsettled = false;
}

/* Paths meet at branch targets, and are cut short where they would multiply. */
enum waypoint {
	AT_TARGET,
	AT_FORK,
	AT_CALL,
	WAYPOINT_KINDS
};

static bool is_first_visit(struct explorer *explorer, uint64_t address, enum waypoint kind)
{
	uint64_t key = address / VISITS_SPAN, visits = map_get(&explorer->visited, key);
	uint64_t visit = UINT64_C(1) << (address % VISITS_SPAN / 2 * WAYPOINT_KINDS + kind);

	if (visits & visit)
		return false;
	map_set(&explorer->visited, key, visits | visit);
	return true;
}

/* False if another path has been there. */
static bool branch_to(struct explorer *explorer, struct path *path, uint64_t target)
{
	if (!is_first_visit(explorer, target, AT_TARGET))
		return false;
	path->address = target;
	path->it_state = 0;
	settle(path);
	return true;
}

static void defer_cases(struct explorer *explorer, struct path *path,
			const struct arm_instruction *jump)
{
	struct jump_table table;
	uint64_t target;

	if (!jump_table_open(&table, explorer->code, path->isa, jump))
		return;
	for (; explorer->budget && jump_table_next(&table, &target); explorer->budget--)
		if (branch_to(explorer, path, target))
			defer(explorer, path);
	if (explorer->data)
		explorer->data(explorer, table.next);
}

/* What follows a call that never returns is data, or another function. */
static bool may_return_to(const struct explorer *explorer, const struct path *path)
{
	bool is_inside = explorer_is_in_function(explorer, path->address - 1);

	if (is_inside && path->address == explorer->function_end)
		return false;
	return !is_literal_pool(explorer->code, path->isa, path->address,
				is_inside ? explorer->function_start : explorer->code->elf_vaddr);
}

static enum verdict execute(struct explorer *explorer, struct path *path,
			    const struct arm_instruction *instruction)
{
	enum verdict verdict;

	state_apply(&path->state, explorer->code, path->isa, instruction);
	if (instruction->sets_flags)
		settle(path);
	if (instruction->flow == FLOW_NEXT)
		return GO_ON;
	verdict = explorer->transfer(explorer, path, instruction);
	if (verdict != GO_ON)
		return verdict;
	if (instruction->flow == FLOW_BRANCH) {
		if (instruction->exchanges)
			path->isa = isa_exchanged(path->isa);
		return branch_to(explorer, path, instruction->target) ? GO_ON : END_PATH;
	}
	if (instruction->flow == FLOW_JUMP) {
		defer_cases(explorer, path, instruction);
	} else if (instruction_is_call(instruction) &&
		   !calls_switch_helper(explorer->code, path->isa, instruction) &&
		   is_first_visit(explorer, instruction->address, AT_CALL)) {
		pass_call(path);
		settle(path);
		/* With no surer path waiting, this one would be taken up again at once. */
		if (!explorer->pending[0].count)
			return may_return_to(explorer, path) ? GO_ON : END_PATH;
		path->is_returning = true;
		defer(explorer, path);
	}
	return END_PATH;
}

/* The path goes on as if the condition held; another is left to go on as if it did not. */
static void fork_path(struct explorer *explorer, struct path *path,
		      const struct arm_instruction *instruction)
{
	bool tests_flags = instruction->condition != REGISTER_TEST;

	path->unsettled = instruction->flow == FLOW_NEXT;
	path->assumed = tests_flags ? instruction->condition ^ 1 : ALWAYS;
	defer(explorer, path);
	path->assumed = tests_flags ? instruction->condition : ALWAYS;
}

static enum verdict execute_if(struct explorer *explorer, struct path *path,
			       const struct arm_instruction *instruction)
{
	bool is_decided = instruction->condition != REGISTER_TEST &&
			  instruction->condition >> 1 == path->assumed >> 1;

	if (is_decided && instruction->condition != path->assumed) {
		path->unsettled &= instruction->flow == FLOW_NEXT;
		return GO_ON;
	}
	if (is_decided) {
		path->unsettled |= moves_sp(path, instruction);
	} else if (instruction->flow != FLOW_NEXT || moves_sp(path, instruction)) {
		if (!is_first_visit(explorer, instruction->address, AT_FORK))
			return END_PATH;
		fork_path(explorer, path, instruction);
	} else {
		state_forget(&path->state, instruction->writes);
		if (instruction->sets_flags)
			settle(path);
		return GO_ON;
	}
	return execute(explorer, path, instruction);
}

static enum verdict step(struct explorer *explorer, struct path *path)
{
	struct arm_instruction instruction;
	enum verdict verdict;

	instruction_decode(explorer->code, path->isa, path->address, path->it_state, &instruction);
	verdict = explorer->before ? explorer->before(explorer, path, &instruction) : GO_ON;
	if (verdict != GO_ON)
		return verdict;
	if (instruction.flow == FLOW_INVALID)
		return END_PATH;
	path->address += instruction.size;
	path->it_state = instruction.it_state;
	if (instruction.condition == ALWAYS)
		return execute(explorer, path, &instruction);
	return execute_if(explorer, path, &instruction);
}

static enum verdict follow(struct explorer *explorer, struct path *path)
{
	enum verdict verdict = GO_ON;

	if (path->is_returning && !may_return_to(explorer, path))
		return END_PATH;
	path->is_returning = false;
	while (verdict == GO_ON) {
		if (!explorer->budget)
			return END_ALL;
		explorer->budget--;
		verdict = step(explorer, path);
	}
	return verdict;
}

void explorer_run(struct explorer *explorer, const struct path *start)
{
	struct path path;

	copy_path(&path, start);
	while (follow(explorer, &path) != END_ALL) {
		__auto_type pending = &explorer->pending[!explorer->pending[0].count];

		if (!pending->count)
			break;
		copy_path(&path, &pending->items[--pending->count]);
	}
	array_free(&explorer->pending[0]);
	array_free(&explorer->pending[1]);
	map_free(&explorer->visited, NULL);
}
