/* What Debian's static libraries call in glibc, so that they can be linked with musl. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Declares `name` as the symbol `symbol`, and begins its definition. */
#define AS(symbol, type, name, ...)                                                                \
	type name(__VA_ARGS__) __asm__(#symbol);                                                   \
	type name(__VA_ARGS__)
#define PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))

#define RETURN_PRINTED(call)                                                                       \
	va_list args;                                                                              \
	va_start(args, format);                                                                    \
	int length = call;                                                                         \
	va_end(args);                                                                              \
	(void)flag;                                                                                \
	return length

PRINTF(5, 6)
AS(__snprintf_chk, int, print_at_most, char *text, size_t size, int flag, size_t room,
   const char *format, ...)
{
	RETURN_PRINTED(vsnprintf(text, size < room ? size : room, format, args));
}

PRINTF(4, 5)
AS(__sprintf_chk, int, print_in_room, char *text, int flag, size_t room, const char *format, ...)
{
	RETURN_PRINTED(vsnprintf(text, room < BUFSIZ ? room : BUFSIZ, format, args));
}

PRINTF(5, 0)
AS(__vsnprintf_chk, int, print_list, char *text, size_t size, int flag, size_t room,
   const char *format, va_list args)
{
	(void)flag;
	return vsnprintf(text, size < room ? size : room, format, args);
}

AS(__strcat_chk, char *, append, char *to, const char *from)
{
	stpcpy(to + strlen(to), from);
	return to;
}

AS(__memcpy_chk, void *, copy, void *to, const void *from, size_t size)
{
	return memcpy(to, from, size);
}

AS(rawmemchr, const void *, find_byte, const char *at, int wanted)
{
	while (*at != (char)wanted)
		at++;
	return at;
}

/* Stands for the rest, which only the libraries' disassemblers and last words use. */
AS(never_called, void, give_up, void)
{
	abort();
}
