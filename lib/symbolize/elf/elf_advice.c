#include "elf_advice.h"

#include "base/text.h"
#include "lib/symbolize/kernel/running_kernel.h"

struct file_facts {
	const struct module *module;
	struct object *object;
	struct search_outcome outcome;
	size_t named, unnamed; /* locations of code */
	bool from_perf, lines_were_asked;
	const struct search_paths *paths;
	struct warnings *warnings;
};

static const char *last_of(const struct string_list *list)
{
	return list->count ? *array_last(list) : NULL;
}

/* `flag` is the kind's own figure, if it has one. */
static void warn_of_file(const struct file_facts *facts, const struct warning_kind *kind,
			 struct figure flag)
{
	const struct identity *identity = &facts->module->identity;
	struct short_text id = format_hex(identity->build_id.bytes, identity->build_id.size);

	warnings_raise(facts->warnings, kind,
		       FIGURES(FIGURE(path, facts->module->path),
			       FIGURE(refusals, facts->outcome.refusals),
			       FIGURE(unidentified, !identity_is_known(identity)),
			       FIGURE(build_id, identity->build_id.size ? id.text : NULL),
			       FIGURE(searched, last_of(&facts->paths->debug_dirs)),
			       FIGURE(sysroot, last_of(&facts->paths->sysroots)), flag));
}

#define WARN_OF_FILE(facts, kind, ...)                                                             \
	warn_of_file(facts, KIND_OF_WARNING(kind), (struct figure[]){{0}, ##__VA_ARGS__, {0}}[1])

static void explain_absent_file(const struct file_facts *facts)
{
	if (facts->outcome.path_changed)
		WARN_OF_FILE(facts, file_is_other_build, FIGURE(unnamed, facts->unnamed > 0));
	else if (facts->module->has_file_offsets && !facts->from_perf &&
		 !identity_is_known(&facts->module->identity))
		return; /* no file can help, and the recorder has said why */
	else if (facts->unnamed)
		WARN_OF_FILE(facts, names_not_found);
	else if (facts->outcome.worth_telling || facts->lines_were_asked)
		WARN_OF_FILE(facts, lines_not_found);
}

static void explain_file(const struct file_facts *facts)
{
	struct object *object = facts->object;
	const char *problem = object_problem(object);

	if (problem && object_lacks_file(object))
		WARN_OF_FILE(facts, dwarf_file_missing, FIGURE(problem, problem));
	else if (problem)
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
		.lines_were_asked = tally->lines_were_asked,
		.paths = object_store_paths(naming->store),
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
		WARN(facts.warnings, vmlinux_refused, FIGURE(path, facts.module->path),
		     FIGURE(refusals, facts.outcome.refusals),
		     FIGURE(unnamed, facts.unnamed && !facts.named),
		     FIGURE(unplaced, !kernel_is_placed(facts.module)));
	else
		return false;
	return true;
}
