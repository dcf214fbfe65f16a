#include "elf_advice.h"

struct file_facts {
	const struct module *module;
	struct object *object;
	struct search_outcome outcome;
	size_t named, unnamed; /* locations of code */
	bool from_perf;
	struct warnings *warnings;
};

#define WARN_OF_FILE(facts, kind, ...)                                                             \
	WARN((facts)->warnings, kind, FIGURE(path, (facts)->module->path),                         \
	     FIGURE(refusals, (facts)->outcome.refusals), ##__VA_ARGS__)

static void explain_absent_file(const struct file_facts *facts)
{
	if (facts->outcome.path_changed)
		WARN_OF_FILE(facts, file_is_other_build, FIGURE(unnamed, facts->unnamed > 0));
	else if (facts->module->has_file_offsets && !facts->from_perf &&
		 !identity_is_known(&facts->module->identity))
		return; /* no file can help, and the recorder has said why */
	else if (facts->unnamed)
		WARN_OF_FILE(facts, names_not_found);
	else if (facts->outcome.worth_telling)
		WARN_OF_FILE(facts, lines_not_found);
}

static void explain_file(const struct file_facts *facts)
{
	struct object *object = facts->object;
	const char *problem = object_problem(object);

	if (problem)
		WARN_OF_FILE(facts, file_damaged, FIGURE(problem, problem));
	else if (facts->unnamed && !object_has_symbol_table(object))
		WARN_OF_FILE(facts, file_stripped);
	else if (facts->unnamed && facts->module->has_file_offsets && !object_has_code(object))
		WARN_OF_FILE(facts, debug_file_alone);
	else if (facts->outcome.worth_telling && !object_has_dwarf(object))
		WARN_OF_FILE(facts, debug_file_refused);
}

bool elf_advise(struct naming *naming, const struct name_tally *tally)
{
	struct file_facts facts = {
		.module = recording_module(naming->recording, tally->module),
		.object = object_store_get(naming->store, tally->module),
		.outcome = object_store_outcome(naming->store, tally->module),
		.named = tally->named,
		.unnamed = tally->unnamed,
		.from_perf = naming_perf_run(naming, tally->module),
		.warnings = &naming->recording->warnings,
	};
	enum module_kind kind = facts.module->kind;

	if (kind == MODULE_FILE && facts.object)
		explain_file(&facts);
	else if (kind == MODULE_FILE && facts.named + facts.unnamed)
		explain_absent_file(&facts);
	else if (kind == MODULE_VDSO && !facts.object && facts.unnamed)
		WARN_OF_FILE(&facts, vdso_of_other_kernel);
	else if (kind == MODULE_KERNEL && facts.outcome.worth_telling && !facts.object)
		WARN_OF_FILE(&facts, vmlinux_refused,
			     FIGURE(unnamed, facts.unnamed && !facts.named));
	else
		return false;
	return true;
}
