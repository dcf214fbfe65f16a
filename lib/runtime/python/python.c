/* Knows CPython by what it exports, which a stripped build keeps. */
#include "python.h"

#include <stdio.h>

#include "arch/arch.h"
#include "layout.h"
#include "reader.h"

/* False unless the file says, as it does from 3.11. */
static bool describe(struct object *object, struct python_process *process)
{
	const struct arch *arch = arch_get(object_arch(object));
	uint64_t address, version;

	if (!arch || !object_exports(object, "Py_Version", &address) ||
	    !object_read_word(object, address, &version))
		return false;
	process->version = version;
	process->word_size = arch->word_size;
	return object_exports(object, "_PyRuntime", &process->runtime_state) &&
	       object_exports(object, "PyCode_Type", &process->code_type);
}

static bool recognise(struct object *object, struct runtime_version *version)
{
	static const char *const levels[16] = {[0xa] = "a", [0xb] = "b", [0xc] = "rc"};
	struct python_process process;

	if (!object_exports(object, "PyEval_EvalFrameEx", &(uint64_t){0}))
		return false;
	if (!describe(object, &process)) {
		*version = (struct runtime_version){"3.10 or older", false};
		return true;
	}

	uint32_t number = process.version;
	const char *level = levels[number >> 4 & 0xf];
	int length = snprintf(version->text, sizeof(version->text), "%u.%u.%u", number >> 24,
			      number >> 16 & 0xff, number >> 8 & 0xff);

	if (level)
		snprintf(version->text + length, sizeof(version->text) - length, "%s%u", level,
			 number & 0xf);
	/* The tables of offsets are not for i386, which aligns 64-bit numbers differently. */
	version->is_known = object_arch(object) != ARCH_X86 &&
			    python_version_is_known(number, process.word_size);
	return true;
}

static struct runtime_reader open_process(struct object *object, uint64_t bias, enum arch_id kernel)
{
	struct python_process process = {.kernel = kernel};

	describe(object, &process);
	process.runtime_state += bias;
	process.code_type += bias;
	return python_reader_create(&process);
}

const struct runtime python_runtime = {"Python", PYTHON_KNOWN_VERSIONS, recognise, open_process};
