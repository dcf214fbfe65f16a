/* What Debian's static libraries call in glibc, so that they can be linked with musl. */
#include <stdarg.h>
#include <stdio.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((format(printf, 5, 6))) int __snprintf_chk(char *text, size_t size, int flag,
							 size_t room, const char *format, ...);
int __fprintf_chk(FILE *out, int flag, const char *format, ...);
void *rawmemchr(const void *bytes, int wanted);

int __snprintf_chk(char *text, size_t size, int flag, size_t room, const char *format, ...)
{
	va_list args;

	(void)flag;
	(void)room;
	va_start(args, format);

	int length = vsnprintf(text, size, format, args);

	va_end(args);
	return length;
}

/* Only libbz2's diagnostics use it. */
int __fprintf_chk(FILE *out, int flag, const char *format, ...)
{
	(void)flag;
	return fputs(format, out);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

void *rawmemchr(const void *bytes, int wanted)
{
	const char *at = bytes;

	while (*at != (char)wanted)
		at++;
	return (void *)at;
}
