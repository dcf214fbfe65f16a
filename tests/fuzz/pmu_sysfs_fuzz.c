/* The files that describe a PMU and a processor, separated by form feeds. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "events/selector.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static char root[] = "/tmp/armprof-pmu-XXXXXX";
static const char *const folders[] = {"", "/cpu", "/cpu/events", "/cpu/format"};
static const char *const files[] = {"/cpu/type", "/cpu/cpus", "/cpu/format/event", "/cpu/events/e"};

static void remove_all(const char *const *names, size_t count)
{
	while (count--) {
		AUTO_FREE char *path = must_asprintf("%s%s", root, names[count]);

		remove(path);
	}
}

static void remove_tree(void)
{
	remove_all(files, COUNT_OF(files));
	remove_all(folders, COUNT_OF(folders));
}

__attribute__((constructor)) static void make_tree(void)
{
	if (!mkdtemp(root) || atexit(remove_tree))
		abort();
	for (size_t i = 1; i < COUNT_OF(folders); i++) {
		AUTO_FREE char *path = must_asprintf("%s%s", root, folders[i]);

		mkdir(path, 0700);
	}
}

static void write_file(const char *name, const char *text)
{
	AUTO_FREE char *path = must_asprintf("%s%s", root, name);
	FILE *file = fopen(path, "we");

	if (!file)
		abort();
	fputs(text ? text : "", file);
	fclose(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	AUTO_FREE char *text = must_strndup((const char *)bytes, size);
	AUTO_ARRAY struct selectors selectors = {0};
	struct pmus pmus = {.folder = root, .cpu_read = true};
	char *rest = text;

	/* A file system flushes a file that is cut and written again, which is slow. */
	remove_all(files, COUNT_OF(files));
	for (size_t i = 0; i < COUNT_OF(files); i++)
		write_file(files[i], strsep(&rest, "\f"));
	pmus.cpu = cpu_info_parse(rest ? rest : "", &pmus.arena);
	error_free(selectors_parse("e,cpu/e,event=5/,inst_retired,r8", &pmus.arena, &selectors));
	array_for_each(selector, &selectors)
		error_free(selector_resolve(selector, &pmus));
	pmus_free(&pmus);
	return 0;
}
