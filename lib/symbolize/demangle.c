#include "demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>
#include <string.h>

#include "base/buffer.h"
#include "base/limits.h"

struct printing {
	struct buffer text;
	jmp_buf too_long;
};

/* Back references let a short name stand for gigabytes, and the demanglers cannot be told to stop.
 */
static void print_piece(const char *piece, size_t length, void *context)
{
	struct printing *printing = context;

	if (printing->text.size + length > LIMIT_STRING)
		longjmp(printing->too_long, 1);
	buffer_put(&printing->text, piece, length);
}

static bool print_name(const char *name, int options, struct printing *printing)
{
	if (setjmp(printing->too_long))
		return false;
	/* Rust's older names are valid C++ names too, with a hash that only its demangler drops. */
	if (rust_demangle_callback(name, options, print_piece, printing))
		return true;
	printing->text.size = 0;
	return cplus_demangle_v3_callback(name, options, print_piece, printing);
}

char *demangle(const char *mangled, bool with_parameters)
{
	if (mangled[0] != '_' || (mangled[1] != 'Z' && mangled[1] != 'R'))
		return NULL;

	const char *suffix = strchrnul(mangled, '@');
	AUTO_FREE char *name = must_strndup(mangled, (size_t)(suffix - mangled));
	struct printing printing = {0};
	char *result = NULL;

	if (print_name(name, with_parameters ? DMGL_PARAMS | DMGL_ANSI : DMGL_NO_OPTS, &printing))
		result = must_asprintf("%s%s", buffer_text(&printing.text), suffix);
	buffer_free(&printing.text);
	return result;
}
