#include "profile/programs.h"

#include "base/text.h"

/* By pid: the main thread's latest name, or if it has had no sample another thread's. */
static void name_processes(const struct recording *recording, struct map *names)
{
	for (uint32_t id = 1; id < recording->threads.count; id++) {
		const struct thread *thread = recording_thread(recording, id);

		if (thread->comm && (thread->tid == thread->pid || !map_get(names, thread->pid)))
			map_set_pointer(names, thread->pid, thread->comm);
	}
}

static int compare_shares(const void *left, const void *right)
{
	const struct program_share *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: text_compare(a->name, b->name);
}

void program_shares_find(const struct profile *view, uint32_t event, struct program_shares *shares)
{
	struct map names = {0}, indexes = {0};

	name_processes(view->recording, &names);
	array_for_each(tally, &view->tallies) {
		const struct thread *thread = recording_thread(view->recording, tally->thread);
		/* Before its exec, a process was another program. */
		const char *name = thread->tid == thread->pid
					   ? thread->comm
					   : map_get_pointer(&names, thread->pid);

		if (tally->event != event)
			continue;
		if (!map_get(&indexes, (uintptr_t)name)) {
			array_push(shares, (struct program_share){.name = name ?: "[unknown]"});
			map_set(&indexes, (uintptr_t)name, shares->count);
		}
		shares->items[map_get(&indexes, (uintptr_t)name) - 1].weight += tally->weight;
	}
	array_sort(shares, compare_shares);
	map_free(&names, NULL);
	map_free(&indexes, NULL);
}
