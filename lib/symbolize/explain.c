/* Says why a module's names or lines are missing, and how to get them. */
#include <inttypes.h>

#include "base/text.h"
#include "resolver.h"

#define GIVE_FILES "pass --sysroot or --debug-dir with the build that ran"

struct findings {
	const struct module *module;
	struct object *object;
	struct search_outcome outcome;
	size_t named, unnamed; /* locations of code */
	bool from_perf;
	struct warnings *warnings;
};

static void count_names(struct resolver *resolver, uint32_t module, struct findings *findings)
{
	for (uint32_t id = 1; id < resolver->recording->locations.count; id++) {
		const struct location *location = recording_location(resolver->recording, id);
		struct symbol symbol;

		if (location->module != module || location->kind == LOCATION_DATA)
			continue;
		if (resolver_find(resolver, id, &symbol) && symbol.name)
			findings->named++;
		else
			findings->unnamed++;
	}
}

/* The fact, what was refused, and the remedy. */
static void warn(const struct findings *findings, const char *code, const char *fact,
		 const char *remedy)
{
	const char *refusals = findings->outcome.refusals;

	warnings_add(findings->warnings, code, "%s %s%s%s; %s", findings->module->path, fact,
		     refusals ? ": " : "", refusals ? refusals : "", remedy);
}

static void explain_absent_file(const struct findings *findings)
{
	if (findings->outcome.path_changed)
		warn(findings, WARNING_BINARY_CHANGED,
		     findings->unnamed
			     ? "is not the build that was recorded, so names and lines are missing"
			     : "is not the build that was recorded, so its source lines are "
			       "missing",
		     GIVE_FILES);
	else if (findings->module->has_file_offsets && !findings->from_perf &&
		 !identity_is_known(&findings->module->identity))
		return; /* no file can help, and the recorder has said why */
	else if (findings->unnamed)
		warn(findings, WARNING_MISSING_SYMBOLS,
		     "has functions without names, and no file of its build was found", GIVE_FILES);
	else if (findings->outcome.worth_telling)
		warn(findings, WARNING_MISSING_SYMBOLS,
		     "has no source lines, as no file of its build was found", GIVE_FILES);
}

static void explain_file(const struct findings *findings)
{
	struct object *object = findings->object;
	const char *problem = object_problem(object);

	if (problem)
		warnings_add(
			findings->warnings, WARNING_MISSING_SYMBOLS,
			"%s; to have all names and lines of %s, restore it or pass --debug-dir "
			"with a whole copy",
			problem, findings->module->name);
	else if (findings->unnamed && !object_has_symbol_table(object))
		warn(findings, WARNING_MISSING_SYMBOLS,
		     "is stripped, so some functions have no names",
		     "install its debug package, or pass --debug-dir with the unstripped file");
	else if (findings->unnamed && findings->module->has_file_offsets &&
		 !object_has_code(object))
		warn(findings, WARNING_MISSING_SYMBOLS,
		     "has no names, as its debug file is of no use without the binary", GIVE_FILES);
	else if (findings->outcome.worth_telling && !object_has_dwarf(object))
		warn(findings, WARNING_MISSING_SYMBOLS, "has no source lines",
		     "pass --debug-dir with the debug file of the build that ran");
}

static bool recorder_has_explained(const struct warnings *warnings, const char *start)
{
	array_for_each(warning, warnings) {
		AUTO_FREE char *message = warning_text(warning);

		if (text_starts_with(message, start))
			return true;
	}
	return false;
}

static void explain_kernel(struct resolver *resolver, const struct findings *findings)
{
	bool has_no_names = findings->unnamed && !findings->named;

	if (findings->outcome.worth_telling && !findings->object) {
		warn(findings, WARNING_MISSING_SYMBOLS,
		     has_no_names ? "has no names" : "has no source lines",
		     "pass -k with the vmlinux that was running");
	} else if (has_no_names && !recorder_has_explained(findings->warnings, KERNEL_UNNAMED)) {
		AUTO_FREE char *hidden =
			findings->from_perf ? kernel_explain_hidden(&resolver->kernel) : NULL;

		warn(findings, WARNING_MISSING_SYMBOLS,
		     hidden ? "has no names, as /proc/kallsyms gives this user none"
			    : "has no names in the recording, and is not known to be running here",
		     findings->module->kind == MODULE_KERNEL
			     ? "pass -k with its vmlinux, or report as root where it was recorded"
			     : "report as root where it was recorded");
	}
}

static void explain_jit(struct resolver *resolver, uint32_t module, const struct findings *findings)
{
	AUTO_FREE char *start = must_asprintf("JIT code of process %" PRIu32 " has no names",
					      findings->module->pid);

	resolver_explain_jit_map(resolver, module);
	/* Every JIT compiler has a few stubs that it does not list. */
	if (findings->unnamed > findings->named &&
	    !recorder_has_explained(findings->warnings, start))
		warnings_add(findings->warnings, WARNING_MISSING_SYMBOLS,
			     "%s: it is not listed in /tmp/perf-%" PRIu32
			     ".map; run node with --perf-basic-prof, or the JVM with "
			     "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit",
			     start, findings->module->pid);
}

void resolver_explain(struct resolver *resolver, uint32_t module)
{
	struct findings findings = {
		.module = recording_module(resolver->recording, module),
		.object = object_store_get(resolver->store, module),
		.outcome = object_store_outcome(resolver->store, module),
		.from_perf = object_store_perf_run(resolver->store),
		.warnings = &resolver->recording->warnings,
	};
	enum module_kind kind = findings.module->kind;

	count_names(resolver, module, &findings);
	if (kind == MODULE_FILE && findings.object)
		explain_file(&findings);
	else if (kind == MODULE_FILE && findings.named + findings.unnamed)
		explain_absent_file(&findings);
	else if (kind == MODULE_JIT)
		explain_jit(resolver, module, &findings);
	else if (module_is_kernel(findings.module))
		explain_kernel(resolver, &findings);
	else if (kind == MODULE_VDSO && !findings.object && findings.unnamed)
		warn(&findings, WARNING_MISSING_SYMBOLS, "has no names, as it is another kernel's",
		     "copy ~/.debug from the machine where perf recorded it");
}
