/* Prints the nanoseconds a look-up takes with the card index, then with a binary search. */
#include <stdio.h>

#include "base/clock.h"
#include "model/symbol_table.h"

#define LOOKUPS 1000000

static uint64_t next_random(void)
{
	static uint64_t state = 1;

	state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
	return state >> 24;
}

/* Functions of 16 bytes to 4 KiB, most of them small, padded to 16 bytes as compilers do. */
static struct symbol *lay_out_symbols(size_t count)
{
	struct symbol *symbols = must_calloc(count, sizeof(*symbols));
	uint64_t address = 0x400000;

	for (size_t i = 0; i < count; i++) {
		uint64_t longest = UINT64_C(32) << next_random() % 8;
		uint64_t size = 16 + next_random() % longest;

		symbols[i] = (struct symbol){.address = address, .size = size, .name = "function"};
		address += roundup(size, 16);
	}
	return symbols;
}

static const struct symbol *binary_search(const struct symbol *symbols, size_t count,
					  uint64_t address)
{
	while (count > 1) {
		size_t half = count / 2;

		symbols += symbols[half].address <= address ? half : 0;
		count -= half;
	}
	return address - symbols->address < symbols->size ? symbols : NULL;
}

static uint64_t start_of(const struct symbol *symbol)
{
	return symbol ? symbol->address : 0;
}

static double ns_each_since(uint64_t start)
{
	return (double)(clock_ns(CLOCK_THREAD_CPUTIME_ID) - start) / LOOKUPS;
}

static int compare_lookups(const struct symbol *symbols, size_t count, const uint64_t *addresses)
{
	AUTO(symbol_table) *table =
		symbol_table_create(must_memdup(symbols, count * sizeof(*symbols)), count);
	uint64_t indexed_sum = 0, searched_sum = 0;

	/* The index is built on first use, so its cost is inside the figure. */
	uint64_t start = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	for (size_t i = 0; i < LOOKUPS; i++)
		indexed_sum += start_of(symbol_table_find(table, addresses[i]));
	double indexed = ns_each_since(start);

	start = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	for (size_t i = 0; i < LOOKUPS; i++)
		searched_sum += start_of(binary_search(symbols, count, addresses[i]));
	printf("%.2f %.2f\n", indexed, ns_each_since(start));

	if (indexed_sum == searched_sum)
		return 0;
	fputs("symbol_lookup: the two methods found different symbols\n", stderr);
	return 1;
}

int main(int argc, char **argv)
{
	size_t count = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;

	if (!count) {
		fputs("usage: symbol_lookup SYMBOLS\n", stderr);
		return 2;
	}

	AUTO_FREE struct symbol *symbols = lay_out_symbols(count);
	AUTO_FREE uint64_t *addresses = must_calloc(LOOKUPS, sizeof(*addresses));
	uint64_t span = symbols[count - 1].address + symbols[count - 1].size - symbols[0].address;

	for (size_t i = 0; i < LOOKUPS; i++)
		addresses[i] = symbols[0].address + next_random() % span;
	return compare_lookups(symbols, count, addresses);
}
