#include "budget.h"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include "base/file.h"

#define MIB (UINT64_C(1) << 20)
#define USUAL_TOTAL (32 * MIB)
/* On a large server, the queue must hold a moment of every CPU's samples. */
#define TOTAL_FOR_EACH_CPU (2 * MIB)
#define SMALLEST_TOTAL (6 * MIB)

static void leave_to_queue(struct budget *budget, size_t tables)
{
	size_t left = MAX(budget->total - MIN(tables, budget->total), budget->total / 4);

	__atomic_store_n(&budget->queue_limit, left + budget->asked_for_queue, __ATOMIC_RELAXED);
}

void budget_start(struct budget *budget, const struct capture_info *info, bool has_chosen_rings)
{
	uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
	uint64_t quarter = MIN(memory, SIZE_MAX) / 4;
	uint64_t rings = (uint64_t)info->ring_bytes * info->ring_count;
	uint64_t total = MAX(USUAL_TOTAL, info->ring_count * TOTAL_FOR_EACH_CPU);

	total = MAX(MIN(total, quarter - (has_chosen_rings ? 0 : MIN(rings, quarter))),
		    SMALLEST_TOTAL);
	/* Some is kept for what grows between two measurements, and for compressing a chunk. */
	*budget = (struct budget){.total = total - MIN(total / 5, USUAL_TOTAL / 5),
				  .asked_for_queue = has_chosen_rings ? MIN(rings, quarter) : 0,
				  .statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC)};
	leave_to_queue(budget, budget->total / 8);
}

/* Resident pages less those that files and rings back; 0 without /proc. */
static size_t anonymous_bytes(const struct budget *budget)
{
	char text[128] = "", *next = text;

	if (pread(budget->statm, text, sizeof(text) - 1, 0) <= 0)
		return 0;
	strtoul(next, &next, 10);

	size_t resident = strtoul(next, &next, 10), shared = strtoul(next, &next, 10);

	return (resident - MIN(shared, resident)) * sysconf(_SC_PAGESIZE);
}

static size_t measure_tables(struct budget *budget, size_t apart)
{
	size_t all = anonymous_bytes(budget);
	size_t tables = all - MIN(all, apart + __atomic_load_n(&budget->queued, __ATOMIC_RELAXED));

	leave_to_queue(budget, tables);
	return tables;
}

/* glibc keeps what is freed inside its heap, unless it is asked. */
static void release_free_memory(void)
{
#ifdef M_TRIM_THRESHOLD
	malloc_trim(0);
#endif
}

bool budget_is_exceeded(struct budget *budget, size_t apart)
{
	/* The symbols of running programs stay, so forgetting must wait until it has more to free.
	 */
	size_t limit = MAX(budget->total / 5 * 3, budget->least_tables + budget->total / 8);

	if (measure_tables(budget, apart) <= limit)
		return false;
	release_free_memory();
	return measure_tables(budget, apart) > limit - budget->total / 32;
}

void budget_note_forgotten(struct budget *budget, size_t apart)
{
	release_free_memory();
	budget->least_tables = measure_tables(budget, apart);
}

void budget_end(struct budget *budget)
{
	close_at_scope_end(&budget->statm);
}
