#include "model/generated_code.h"

#include <fnmatch.h>

#include "base/memory.h"

enum jit_runtime jit_runtime_of(const struct module *module)
{
	static const struct {
		const char *pattern;
		enum jit_runtime runtime;
	} files[] = {
		{"node", RUNTIME_V8},
		{"nodejs", RUNTIME_V8},
		{"libnode.so*", RUNTIME_V8},
		{"libjvm.so", RUNTIME_HOTSPOT},
		{"luajit*", RUNTIME_LUAJIT},
		{"libluajit*", RUNTIME_LUAJIT},
		{"libcoreclr.so", RUNTIME_DOTNET},
	};

	for (size_t i = 0; module->kind == MODULE_FILE && i < COUNT_OF(files); i++)
		if (!fnmatch(files[i].pattern, module->name, 0))
			return files[i].runtime;
	return RUNTIME_OTHER;
}
