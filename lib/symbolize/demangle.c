#include "demangle.h"

#include <setjmp.h>
#include <string.h>

#include "base/buffer.h"
#include "base/limits.h"
#include "base/text.h"

#ifdef WITHOUT_LIBIBERTY

#define HAS_LIBIBERTY false

static char *demangle_compiled(const char *mangled, bool with_parameters)
{
	(void)mangled;
	(void)with_parameters;
	return NULL;
}

#else

#include <libiberty/demangle.h>

#define HAS_LIBIBERTY true
#define LAST_CODE_POINT 0x10ffff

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

static void put_utf8(struct buffer *text, uint32_t code)
{
	unsigned following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	buffer_put_u8(text, following ? 0xff80 >> following | code >> 6 * following : code);
	while (following--)
		buffer_put_u8(text, 0x80 | (code >> 6 * following & 0x3f));
}

/* Returns the length of the escape at `at`, or 0 if there is none. */
static size_t put_rust_escape(struct buffer *text, const char *at)
{
	static const char *const pairs[][2] = {
		{"..", "::"},  {"$SP$", "@"}, {"$BP$", "*"}, {"$RF$", "&"}, {"$LT$", "<"},
		{"$GT$", ">"}, {"$LP$", "("}, {"$RP$", ")"}, {"$C$", ","},
	};
	char *end;

	for (size_t i = 0; i < COUNT_OF(pairs); i++) {
		if (text_starts_with(at, pairs[i][0])) {
			buffer_printf(text, "%s", pairs[i][1]);
			return strlen(pairs[i][0]);
		}
	}
	if (!text_starts_with(at, "$u"))
		return 0;

	unsigned long code = strtoul(at + 2, &end, 16);

	if (*end != '$' || code < ' ' || code > LAST_CODE_POINT)
		return 0;
	put_utf8(text, code);
	return (size_t)(end + 1 - at);
}

/* libiberty leaves a part of a path as it is from its first letter beyond ASCII on. */
static void finish_rust_escapes(struct buffer *text)
{
	AUTO_FREE char *escaped = must_strdup(buffer_text(text));
	const char *at = strstr(escaped, "$u");

	if (!at)
		return;
	text->size = (size_t)(at - escaped);
	while (*at) {
		size_t length = put_rust_escape(text, at);

		if (!length)
			buffer_put_u8(text, *at);
		at += length ?: 1;
	}
}

static bool print_name(const char *name, int options, struct printing *printing)
{
	if (setjmp(printing->too_long))
		return false;
	/* Rust's older names are valid C++ names too, with a hash that only its demangler drops. */
	if (rust_demangle_callback(name, options, print_piece, printing)) {
		finish_rust_escapes(&printing->text);
		return true;
	}
	printing->text.size = 0;
	return cplus_demangle_v3_callback(name, options, print_piece, printing);
}

static char *demangle_compiled(const char *mangled, bool with_parameters)
{
	const char *suffix = strchrnul(mangled, '@');
	AUTO_FREE char *name = must_strndup(mangled, (size_t)(suffix - mangled));
	struct printing printing = {0};
	char *result = NULL;

	if (print_name(name, with_parameters ? DMGL_PARAMS | DMGL_ANSI : DMGL_NO_OPTS, &printing))
		result = must_asprintf("%s%s", buffer_text(&printing.text), suffix);
	buffer_free(&printing.text);
	return result;
}

#endif

/* V8 puts a mark for each of its compilers before a function's name: "JS:*fib". */
static char *without_v8_tier(const char *name)
{
	static const char *const kinds[] = {"JS:", "LazyCompile:", "Function:", "Eval:", "Script:"};

	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		size_t length = strlen(kinds[i]);

		if (text_starts_with(name, kinds[i]) && strspn(name + length, "~^+*"))
			return must_asprintf("%s%s", kinds[i],
					     name + length + strspn(name + length, "~^+*'"));
	}
	return NULL;
}

static bool is_compiled_name(const char *name)
{
	return name[0] == '_' && (name[1] == 'Z' || name[1] == 'R');
}

char *demangle(const char *mangled, bool with_parameters)
{
	return is_compiled_name(mangled) ? demangle_compiled(mangled, with_parameters)
					 : without_v8_tier(mangled);
}

bool demangler_is_missing_for(const char *name)
{
	return !HAS_LIBIBERTY && is_compiled_name(name);
}
