#include "profile/thread_groups.h"

#include <string.h>

#include "wait_site.h"

/* One thread of one run, under all its names. */
struct member {
	uint32_t run, pid, tid;
	/* The key ends here. */
	uint32_t thread, group;
	uint64_t weight, blocked;
	uint64_t heaviest, longest_wait; /* the weights behind the next two */
	uint32_t outermost;
	uint64_t wait_path;
};

struct keyed_activity {
	uint32_t group, state;
	uint64_t place;
	/* The key ends here. */
	struct activity activity;
	uint64_t heaviest, longest_weight;
};

struct grouping {
	const struct profile *profile;
	struct intern_table members, activities;
	struct map sums;
};

static struct member *member_of(struct grouping *grouping, const struct tally *tally)
{
	const struct thread *thread = recording_thread(grouping->profile->recording, tally->thread);
	uint32_t id = intern(&grouping->members,
			     &(struct member){tally->run, thread->pid, .tid = thread->tid});

	return intern_item(&grouping->members, id);
}

static uint64_t add_to_sum(struct grouping *grouping, uint64_t a, uint64_t b, uint64_t weight)
{
	uint64_t key = hash_u64(hash_u64(a) + b), sum = map_get(&grouping->sums, key) + weight;

	map_set(&grouping->sums, key, sum);
	return sum;
}

static void add_to_member(struct grouping *grouping, const struct tally *tally,
			  const struct wait_site *site)
{
	struct member *member = member_of(grouping, tally);

	member->thread = MAX(member->thread, tally->thread);
	member->weight += tally->weight;
	if (site->stack && tally->weight > member->heaviest) {
		member->heaviest = tally->weight;
		member->outermost = site->outermost;
	}
	if (tally->state != STATE_BLOCKED)
		return;

	uint64_t sum =
		add_to_sum(grouping, key_pair(tally->run, member->tid), site->path, tally->weight);

	member->blocked += tally->weight;
	if (site->stack && sum > member->longest_wait) {
		member->longest_wait = sum;
		member->wait_path = site->path;
	}
}

/* The same name but for numbers, the same first function, and busy or waiting in one place. */
static uint64_t likeness_of(const struct recording *recording, const struct member *member)
{
	const char *name = recording_thread(recording, member->thread)->comm ?: "";
	uint64_t hash = member->blocked > member->weight / 2 ? member->wait_path : 0;

	for (; *name; name++)
		hash = strchr("0123456789", *name) ? hash : hash_u64(hash + (uint8_t)*name);
	/* A short process of its own is like the others of its program, wherever it was seen. */
	return member->pid == member->tid ? hash_u64(hash) : hash_u64(hash + member->outermost + 1);
}

/* Returns the index of the group of the first main thread. */
static size_t make_groups(struct grouping *grouping, struct thread_groups *groups)
{
	const struct member *first = NULL;
	struct map indexes = {0};

	for (uint32_t id = 0; id < grouping->members.count; id++) {
		struct member *member = intern_item(&grouping->members, id);
		uint64_t likeness = likeness_of(grouping->profile->recording, member);

		if (!map_get(&indexes, likeness)) {
			array_push(groups, (struct thread_group){.thread = member->thread});
			map_set(&indexes, likeness, groups->count);
		}
		member->group = map_get(&indexes, likeness) - 1;
		groups->items[member->group].count++;
		/* The others are its children, so it lives longest or was numbered first. */
		if (member->pid == member->tid &&
		    (!first || member->weight > first->weight + first->weight / 20 ||
		     (member->pid < first->pid &&
		      member->weight > first->weight - first->weight / 20)))
			first = member;
	}
	map_free(&indexes, NULL);
	return first ? first->group : SIZE_MAX;
}

static void add_wait(struct grouping *grouping, uint32_t id, const struct tally *tally)
{
	const struct recording *recording = grouping->profile->recording;
	struct keyed_activity *keyed = intern_item(&grouping->activities, id);
	const char *what = recording_wait(recording, tally->wait)->what;
	const char *longest = recording_wait(recording, keyed->activity.wait)->what;
	uint64_t sum = add_to_sum(grouping, UINT64_MAX - id, tally->wait, tally->weight);

	if (!tally->wait || (longest && !what))
		return;
	keyed->activity.has_other_waits |= longest && what != longest;
	if (sum > keyed->longest_weight || (what && !longest)) {
		keyed->longest_weight = sum;
		keyed->activity.wait = tally->wait;
	}
}

static void add_to_activity(struct grouping *grouping, const struct tally *tally,
			    const struct wait_site *site)
{
	struct keyed_activity key = {member_of(grouping, tally)->group, tally->state,
				     .place = site->function};

	if (tally->state == STATE_BLOCKED)
		key.place = site->stack ? site->path
					: (uintptr_t)recording_wait(grouping->profile->recording,
								    tally->wait)
						  ->what;

	uint32_t id = intern(&grouping->activities, &key);
	struct keyed_activity *keyed = intern_item(&grouping->activities, id);

	keyed->activity.state = tally->state;
	keyed->activity.weight += tally->weight;
	keyed->activity.samples += tally->samples;
	if (tally->weight > keyed->heaviest) {
		keyed->heaviest = tally->weight;
		keyed->activity.site = site->stack;
		keyed->activity.entry = site->entry;
	}
	add_wait(grouping, id, tally);
}

static int compare_activities(const void *left, const void *right)
{
	const struct activity *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: COMPARE(a->state, b->state) ?: COMPARE(a->site, b->site);
}

static int compare_groups(const void *left, const void *right)
{
	const struct thread_group *a = left, *b = right;

	return COMPARE(b->by_state[STATE_RUNNING], a->by_state[STATE_RUNNING])
		       ?: COMPARE(a->thread, b->thread);
}

static void fill_groups(const struct grouping *grouping, size_t first, struct thread_groups *groups)
{
	for (uint32_t id = 0; id < grouping->activities.count; id++) {
		const struct keyed_activity *keyed = intern_item(&grouping->activities, id);
		struct thread_group *group = &groups->items[keyed->group];

		array_push(&group->activities, keyed->activity);
		group->weight += keyed->activity.weight;
		group->by_state[keyed->state] += keyed->activity.weight;
	}
	array_for_each(group, groups)
		array_sort(&group->activities, compare_activities);

	bool has_first = first < groups->count;

	if (has_first) {
		struct thread_group main_thread = groups->items[first];

		groups->items[first] = groups->items[0];
		groups->items[0] = main_thread;
	}
	if (groups->count)
		qsort(groups->items + has_first, groups->count - has_first, sizeof(*groups->items),
		      compare_groups);
}

void thread_groups_find(const struct profile *profile, uint32_t event, struct thread_groups *groups)
{
	const struct tally *tallies = profile->tallies.items;
	AUTO_FREE struct wait_site *sites = must_calloc(profile->tallies.count + 1, sizeof(*sites));
	struct grouping grouping = {
		profile, INTERN_TABLE(offsetof(struct member, thread), sizeof(struct member)),
		.activities = INTERN_TABLE(offsetof(struct keyed_activity, activity),
					   sizeof(struct keyed_activity))};

	for (size_t i = 0; i < profile->tallies.count; i++) {
		if (tallies[i].event != event)
			continue;
		sites[i] = wait_site_find(profile, tallies[i].stack);
		add_to_member(&grouping, &tallies[i], &sites[i]);
	}

	size_t first = make_groups(&grouping, groups);

	for (size_t i = 0; i < profile->tallies.count; i++)
		if (tallies[i].event == event)
			add_to_activity(&grouping, &tallies[i], &sites[i]);
	fill_groups(&grouping, first, groups);
	intern_free(&grouping.members);
	intern_free(&grouping.activities);
	map_free(&grouping.sums, NULL);
}

void thread_groups_free(struct thread_groups *groups)
{
	array_for_each(group, groups)
		array_free(&group->activities);
	array_free(groups);
}
