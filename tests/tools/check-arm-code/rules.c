/* Compares code_rule with the compiler's CFI, at every instruction and after every call. */
#include <inttypes.h>
#include <stdio.h>

#include "arch/arm/unwind/rules.h"
#include "base/hash.h"
#include "tools/check-arm-code/program.h"

/* What code_rule is told. */
enum knowledge {
	FUNCTION,
	MODE,
	NOTHING,
	EXIDX,
	STRETCH, /* rule_without_function is told nothing but the bounds of all the code */
	KNOWLEDGE_COUNT
};

static const char *const knowledge_names[] = {"function", "mode", "nothing", "exidx", "stretch"};

struct counts {
	unsigned right, missing, wrong;
};

struct checker {
	const struct program *program;
	const struct function *function;
	struct counts counts[KNOWLEDGE_COUNT];
	struct map memo;
};

/* A slot as its distance from the cfa, where either rule tells that. */
static struct saved_value relative_to_cfa(const struct frame_rule *truth,
					  const struct frame_rule *read, struct saved_value value)
{
	struct saved_value cfa = value.base == truth->cfa.base ? truth->cfa : read->cfa;

	if (value.kind != SAVED_AT_REGISTER || !value_is_sum_of(cfa, value.base))
		return value;
	return (struct saved_value){.kind = SAVED_AT_CFA, .offset = value.offset - cfa.offset};
}

/* Around a save or a restore the register and the slot are both right, but never at a call. */
static bool places_conflict(struct saved_value truth, struct saved_value read, bool is_return)
{
	if (truth.kind == SAVED_AT_CFA && read.kind == SAVED_AT_CFA)
		return truth.offset != read.offset;
	return is_return && truth.kind == SAVED_AT_CFA && read.kind == SAVED_IN_REGISTER;
}

static bool rules_conflict(const struct frame_rule *truth, const struct frame_rule *read,
			   bool is_return)
{
	if (value_is_sum_of(read->cfa, truth->cfa.base) && read->cfa.offset != truth->cfa.offset)
		return true;
	for (unsigned number = 0; number < REGISTER_COUNT; number++)
		if (places_conflict(truth->registers[number],
				    relative_to_cfa(truth, read, read->registers[number]),
				    is_return))
			return true;
	return places_conflict(truth->return_address,
			       relative_to_cfa(truth, read, read->return_address), is_return);
}

static void print_value(const char *label, struct saved_value value)
{
	if (value.kind == SAVED_AT_CFA)
		printf(" %s=[cfa%+d]", label, value.offset);
	else
		printf(value.kind == SAVED_AT_REGISTER ? " %s=[r%u%+d]" : " %s=r%u%+d", label,
		       value.base, value.offset);
}

static void check(struct checker *checker, enum knowledge knowledge, const struct code_site *site,
		  const struct frame_rule *truth)
{
	struct counts *counts = &checker->counts[knowledge];
	struct frame_rule read = {0};
	const struct arch *arch = checker->program->arch;
	struct code_site amended = *site;
	bool found = knowledge == STRETCH ? arch->rule_without_function(&amended, &read)
					  : arch->code_rule(site, &read);

	if (found && !rules_conflict(truth, &read, site->is_return)) {
		counts->right++;
		return;
	}
	/* It may decline, and the function is then found. */
	if (!found && knowledge == STRETCH)
		return;
	++*(found ? &counts->wrong : &counts->missing);
	printf("%s %s %" PRIx64 " %s%s:", found ? "wrong" : "missing", knowledge_names[knowledge],
	       site->pc, checker->function->name, site->is_return ? " (return)" : "");
	print_value("cfa", truth->cfa);
	print_value("return", truth->return_address);
	if (found) {
		print_value("but cfa", read.cfa);
		print_value("return", read.return_address);
	}
	putchar('\n');
}

static void check_site(struct checker *checker, uint64_t pc, bool is_return, enum code_mode mode)
{
	const struct program *program = checker->program;
	struct code_site site = {
		.code = program->code, .pc = pc, .is_return = is_return, .mode = mode};
	struct frame_rule truth;

	/* A function that never returns may give up its return address. */
	if (!program_cfi_rule(program, pc - is_return, &truth) ||
	    (is_return && truth.return_address.kind != SAVED_AT_CFA))
		return;
	check(checker, MODE, &site, &truth);
	site.mode = is_return ? mode : MODE_UNKNOWN;
	if (program->arch == &arch_arm) {
		check(checker, NOTHING, &site, &truth);
		site.function_start = program->code.elf_vaddr;
		site.function_end = program->code.elf_vaddr + program->code.size;
		site.code.memo = &checker->memo;
		check(checker, STRETCH, &site, &truth);
		site.code.memo = NULL;
	}
	site.mode = mode;
	site.function_start = checker->function->start;
	site.function_end = checker->function->end;
	check(checker, FUNCTION, &site, &truth);
	site.exidx = program->exidx;
	site.extab = program->extab;
	if (site.exidx.size)
		check(checker, EXIDX, &site, &truth);
}

static bool is_nop(const struct arm_instruction *instruction, const struct code *code)
{
	uint32_t word = fetch32(code, instruction->address);
	uint16_t half = fetch16(code, instruction->address);

	if (instruction->size == 2)
		return half == 0xbf00 || half == 0x46c0;
	return half == 0xf3af || word == 0xe320f000 || word == 0xe1a00000 || word == A64_NOP;
}

/* gcc notes two moves of sp in a row only after the second. */
static bool cfi_lags(const struct program *program, const struct arm_instruction *previous)
{
	struct frame_rule before, after;

	return previous->flow == FLOW_NEXT && bit(previous->writes, program->arch->sp) &&
	       program_cfi_rule(program, previous->address, &before) &&
	       program_cfi_rule(program, previous->address + previous->size, &after) &&
	       value_equals(before.cfa, after.cfa) && after.cfa.base == program->arch->sp;
}

static void check_function(struct checker *checker, bool calls_only)
{
	const struct program *program = checker->program;
	struct arm_instruction instruction = {0};

	for (uint64_t pc = checker->function->start; pc < checker->function->end;) {
		enum code_mode mode = program_mode(program, pc);
		enum isa isa = mode == MODE_THUMB ? ISA_THUMB : ISA_A32;
		bool is_exact = !calls_only && !cfi_lags(program, &instruction);

		if (mode == MODE_DATA) {
			pc++;
			continue;
		}
		instruction_decode(&program->code, program->arch == &arch_arm ? isa : ISA_A64, pc,
				   instruction.it_state, &instruction);
		/* Padding is never run, and CFI says nothing of use about it. */
		if (is_exact && !is_nop(&instruction, &program->code))
			check_site(checker, pc, false, mode);
		pc += instruction.size;
		if (instruction_is_call(&instruction))
			check_site(checker, pc, true, mode);
	}
}

void check_rules(const struct program *program, bool calls_only)
{
	struct checker checker = {.program = program};

	array_for_each(function, &program->functions) {
		checker.function = function;
		check_function(&checker, calls_only);
	}
	map_free(&checker.memo, NULL);
	for (unsigned i = 0; i < KNOWLEDGE_COUNT; i++) {
		const struct counts *counts = &checker.counts[i];

		if (counts->right + counts->missing + counts->wrong)
			printf("total %s: %u right, %u missing, %u wrong\n", knowledge_names[i],
			       counts->right, counts->missing, counts->wrong);
	}
}
