#include "lib/unwind/start_code.h"

#include "object/cfi.h"

/* How far an entry function of unknown extent reaches. The loaders' are under 100 bytes. */
#define ENTRY_REACH 128

#define FUNCTION_ALIGNMENT 16

/* From clone()'s system call to where the thread's function returns. */
#define CLONE_REACH 40

/* glibc's AArch64 _start has a stub that calls main at its end, past this many bytes. */
#define ENTRY_PROPER 32

/* No function that starts a program or a thread is longer. */
#define START_UP_REACH 4096

/* In a stripped glibc, the function that calls main or a thread comes just before these. */
static const char *const after_start_up[] = {"__libc_start_main", "pthread_create", NULL};

static bool is_one_of(const struct symbol *function, const char *const *names)
{
	for (; function && function->name && *names; names++) {
		if (!strcmp(function->name, *names))
			return true;
	}
	return false;
}

bool start_is_in_entry(struct object *object, const struct code_site *site,
		       const struct symbol *function)
{
	uint64_t entry = object_entry(object) & (object_arch(object) == ARCH_ARM ? ~1ULL : ~0ULL);
	bool is_near = site_own_address(site) - entry < ENTRY_REACH;
	bool is_inside;

	if (function && function->address >= entry) /* the loader's runs on into this label */
		is_inside = function->address == entry ||
			    is_one_of(function, (const char *[]){"_dl_start_user", NULL});
	else /* The small functions that linkers put next to the entry make no calls. */
		is_inside = is_near && (site->is_return || site->pc == entry) &&
			    object_find_function(object, entry) == function;
	return entry && is_inside && object_can_start_process(object);
}

bool start_is_start_up(struct object *object, const struct symbol *function)
{
	static const char *const names[] = {"main",
					    "__libc_start_main",
					    "__libc_start_main_impl",
					    "__libc_start_call_main",
					    "start_thread",
					    "__uClibc_main",
					    "libc_start_main_stage2",
					    NULL};

	if (!function || function->name)
		return is_one_of(function, names);

	uint64_t last = function->address + function->size + FUNCTION_ALIGNMENT - 1;
	const struct symbol *next = object_find_function(object, last);

	/* A PLT stub is not the function. */
	return is_one_of(next, after_start_up) && next->size > FUNCTION_ALIGNMENT;
}

bool start_is_in_clone(const struct arch *arch, struct code_site site)
{
	uint64_t end = site.pc + CLONE_REACH;
	unsigned stride = arch->lr == NO_REGISTER ? 1 : site.mode == MODE_THUMB ? 2 : 4;

	if (site.is_return || !arch->is_first_frame)
		return false;
	/* The thread's code is at the end of clone(), or just past its symbol. */
	if (site.function_end > end + 3 * CLONE_REACH)
		return false;
	site.is_return = true;
	for (site.pc += stride; site.pc < end; site.pc += stride) {
		if (arch->is_first_frame(&site) && arch->follows_call(&site))
			return true;
	}
	return false;
}

/* Or at the landing pad before one. */
static bool is_at_a64_branch(const struct code_site *site)
{
	if (!site->code.bytes)
		return false;

	struct cursor words = code_cursor(&site->code, site->pc, false);
	uint32_t first = cursor_u32(&words), second = cursor_u32(&words);

	return first >> 26 == 5 || second >> 26 == 5;
}

enum step_kind start_plan_in_entry(const struct arch *arch, const struct code_site *site,
				   struct step_plan *plan)
{
	/* A pointer to the entry, as the auxiliary vector holds, is no return address. */
	if (site->is_return)
		return plan->is_return_site ? STEP_FIRST_FRAME : STEP_NO_RULE;
	if (arch->id == ARCH_AARCH64 && site->pc - object_entry(plan->object) >= ENTRY_PROPER &&
	    is_at_a64_branch(site) && arch->code_rule(site, &plan->rule))
		return STEP_RULE;
	return STEP_FIRST_FRAME;
}

bool start_may_be_near(const struct object *object, uint64_t elf_vaddr,
		       const struct unlisted_stretch *stretch)
{
	return elf_vaddr - (object_entry(object) & ~1ULL) < START_UP_REACH ||
	       (stretch->end - elf_vaddr < START_UP_REACH &&
		is_one_of(stretch->next, after_start_up));
}
