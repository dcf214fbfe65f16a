/*
 * Ordinary C that does a little of everything, for single-stepping: the C library at work, jump
 * tables, variable arguments, alloca, tail calls, long jumps. It fails if a result is wrong.
 */
#include <alloca.h>
#include <ctype.h>
#include <regex.h>
#include <search.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define KEEP __attribute__((noinline))

struct item {
	char name[16];
	double price;
	long long stock;
};

static const char *volatile inventory = "washer 0.05 90000000000;bolt 1.25e0 300;nut 0.4 7;"
					"gasket 12.5 41;axle 0x1p4 2;spring 3.75 118";
static jmp_buf on_error;
static volatile int seed = 7;

KEEP static _Noreturn void give_up(int why)
{
	longjmp(on_error, why);
}

KEEP static size_t parse_items(struct item *items, size_t room)
{
	char *text = strdup(inventory), *rest = text;
	size_t count = 0;

	for (char *line; count < room && (line = strsep(&rest, ";")); count++) {
		int used = 0;

		if (sscanf(line, "%15s%n", items[count].name, &used) != 1)
			give_up(1);
		items[count].price = strtod(line + used, &line);
		items[count].stock = strtoll(line, NULL, 10);
	}
	free(text);
	return count;
}

KEEP static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct item *)a)->name, ((const struct item *)b)->name);
}

KEEP __attribute__((format(printf, 3, 4))) static int append(char *text, size_t size,
							     const char *format, ...)
{
	size_t used = strlen(text);
	va_list args;

	va_start(args, format);

	int added = vsnprintf(text + used, size - used, format, args);

	va_end(args);
	return added;
}

KEEP static int list_items(const struct item *items, size_t count)
{
	char text[600] = "";
	time_t day = 86400 * seed;
	struct tm date;

	strftime(text, sizeof(text), "%a %d %b %Y\n", gmtime_r(&day, &date));
	for (size_t i = 0; i < count; i++)
		append(text, sizeof(text), "%-8s %7.2f %lld %#llx\n", items[i].name, items[i].price,
		       items[i].stock / seed, (unsigned long long)items[i].stock % 1000);

	FILE *sink = fopen("/dev/null", "we");

	return sink && fprintf(sink, "%s%g\n", text, items[0].price / 3) > 0 && !fclose(sink);
}

KEEP static int matches(const char *pattern, const char *text)
{
	regex_t compiled;
	regmatch_t groups[3];

	if (regcomp(&compiled, pattern, REG_EXTENDED))
		give_up(2);

	int found = !regexec(&compiled, text, 3, groups, 0);

	regfree(&compiled);
	return found;
}

KEEP static int sum_of(int count, ...)
{
	va_list args;
	int sum = 0;

	va_start(args, count);
	while (count--)
		sum += va_arg(args, int);
	va_end(args);
	return sum;
}

KEEP static int is_palindrome(const char *word)
{
	size_t length = strlen(word);
	char *reversed = alloca(length + 1);
	char lowered[length + 1];

	for (size_t i = 0; i < length; i++)
		reversed[length - 1 - i] = lowered[i] = tolower((unsigned char)word[i]);
	reversed[length] = lowered[length] = '\0';
	return !strcmp(reversed, lowered);
}

KEEP static int is_odd(unsigned n);

KEEP static int is_even(unsigned n)
{
	return n ? is_odd(n - 1) : 1;
}

KEEP static int is_odd(unsigned n)
{
	return n ? is_even(n - 1) : 0;
}

KEEP static int aligned_checksum(const char *word)
{
	_Alignas(64) char block[64];

	snprintf(block, sizeof(block), "%s", word);
	return block[0] + (int)((uintptr_t)block % 64);
}

KEEP static int calculate(const char *program)
{
	int value = seed;

	for (; *program; program++) {
		switch (*program) {
		case 'a':
			value += sum_of(7, 1, 2, 3, 4, 5, 6, value);
			break;
		case 'b':
			value /= seed;
			break;
		case 'c':
			value += is_palindrome(program + 6);
			break;
		case 'd':
			value *= 3;
			break;
		case 'e':
			value += is_even(value);
			break;
		case 'f':
			value += aligned_checksum(program);
			break;
		case 'g':
			return is_odd(seed) * value;
		default:
			give_up(3);
		}
	}
	return value;
}

KEEP static int index_items(const struct item *items, size_t count)
{
	void *tree = NULL;
	size_t found = 0;

	for (size_t i = 0; i < count; i++)
		tsearch(&items[i], &tree, by_name);
	for (size_t i = 0; i < count; i++)
		found += tdelete(&items[i], &tree, by_name) != NULL;
	return found == count;
}

KEEP static int churn_memory(void)
{
	char *blocks[6] = {0};
	int zeroes = 0;

	for (size_t i = 0; i < 6; i++)
		blocks[i] = calloc((size_t)24 << (i * 3), 1);
	for (size_t i = 0; i < 6; i++) {
		char *grown = realloc(blocks[i], (size_t)90 << (i * 2));

		zeroes += grown && !grown[seed];
		free(grown ? grown : blocks[i]);
	}
	return zeroes == 6;
}

KEEP static int recovers(void)
{
	if (setjmp(on_error))
		return 1;
	calculate(inventory);
	return 0;
}

int main(void)
{
	static const char *volatile program = "abcdefg Level ";
	struct item items[8];

	if (setjmp(on_error))
		return 2;

	size_t count = parse_items(items, 8);

	qsort(items, count, sizeof(*items), by_name);
	return !(count == 6 && items[0].price == 16 && list_items(items, count) &&
		 index_items(items, count) && matches("^(ga|sp)[a-z]+(t|g)$", items[2].name) &&
		 calculate(program) == 117 && churn_memory() && recovers());
}
