#include "model/generated_code.h"

#include "base/memory.h"
#include "base/text.h"

enum jit_runtime jit_runtime_of(const struct module *module)
{
	static const struct {
		const char *name;
		bool may_go_on;
		enum jit_runtime runtime;
	} files[] = {
		{"node", false, RUNTIME_V8},
		{"nodejs", false, RUNTIME_V8},
		{"libnode.so", true, RUNTIME_V8},
		{"libjvm.so", false, RUNTIME_HOTSPOT},
		{"luajit", true, RUNTIME_LUAJIT},
		{"libluajit", true, RUNTIME_LUAJIT},
		{"libcoreclr.so", false, RUNTIME_DOTNET},
	};

	/* Each new address asks, and fnmatch() would be 1% of a board's recorder. */
	for (size_t i = 0; module->kind == MODULE_FILE && i < COUNT_OF(files); i++)
		if (files[i].may_go_on ? text_starts_with(module->name, files[i].name)
				       : !strcmp(module->name, files[i].name))
			return files[i].runtime;
	return RUNTIME_OTHER;
}
