/* Two threads in the C library, for argv[1] seconds of CPU time; or one, for one round. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define WORDS 300

static int compare(const void *left, const void *right)
{
	return strcmp(left, right);
}

__attribute__((noinline)) static void *work(void *seconds)
{
	do {
		char(*words)[16] = malloc(WORDS * sizeof(*words));

		for (int i = 0; words && i < WORDS; i++)
			snprintf(words[i], sizeof(*words), "w%.1f", i * 7919 % 1009 / 3.0);
		if (words)
			qsort(words, WORDS, sizeof(*words), compare);
		free(words);
	} while (seconds && clock() < strtol(seconds, NULL, 10) * CLOCKS_PER_SEC);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t other;

	if (argc < 2)
		return work(NULL) != NULL;
	if (pthread_create(&other, NULL, work, argv[1]))
		return 2;
	work(argv[1]);
	return pthread_join(other, NULL);
}
