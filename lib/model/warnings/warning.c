#include "model/warning.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/text.h"

static struct warning_kind *kinds;

WARNING_KIND(prose, NULL, SERIOUS, "{fact}", "{fact}{remedy}");

void warning_kind_register(struct warning_kind *kind)
{
	kind->next = kinds;
	kinds = kind;
}

const struct warning_kind *warning_kinds(void)
{
	return kinds;
}

uint64_t per_mille(double part, double whole)
{
	return part > 0 && whole > 0 ? (uint64_t)llround(1000 * part / whole) : 0;
}

struct figure warning_figure(const struct warning *warning, const char *name)
{
	array_for_each(figure, &warning->figures)
		if (!strcmp(figure->name, name))
			return *figure;
	return (struct figure){.name = name};
}

bool warning_is_routine(const struct warning *warning)
{
	static const char *const routine_codes[] = {WARNING_EVENT_FALLBACK, WARNING_USER_ONLY,
						    WARNING_RATE_LIMITED, WARNING_MISSING_SYMBOLS};

	if (warning->kind != &warning_kind_prose)
		return warning->kind->weight == ROUTINE;
	for (size_t i = 0; i < COUNT_OF(routine_codes); i++)
		if (!strcmp(warning->code, routine_codes[i]))
			return true;
	return false;
}

static bool are_equal(const struct warning *a, const struct warning *b)
{
	if (a->kind != b->kind || a->figures.count != b->figures.count ||
	    strcmp(a->code, b->code) != 0 || text_compare(a->origin, b->origin))
		return false;
	array_for_each(figure, &a->figures) {
		struct figure other = warning_figure(b, figure->name);

		if (figure->number != other.number || text_compare(figure->text, other.text))
			return false;
	}
	return true;
}

bool warnings_contain(const struct warnings *warnings, const struct warning *warning)
{
	array_for_each(known, warnings)
		if (are_equal(known, warning))
			return true;
	return false;
}

static char *copy_text(const char *text)
{
	return text ? must_strdup(text) : NULL;
}

void warnings_add_copy(struct warnings *warnings, const struct warning *warning, const char *origin)
{
	struct warning wanted = *warning;

	wanted.origin = (char *)(origin ?: warning->origin);
	if (warnings_contain(warnings, &wanted))
		return;

	struct warning copy = {.kind = wanted.kind,
			       .code = must_strdup(wanted.code),
			       .origin = copy_text(wanted.origin)};

	array_for_each(figure, &wanted.figures)
		array_push(&copy.figures, (struct figure){must_strdup(figure->name),
							  copy_text(figure->text), figure->number});
	array_push(warnings, copy);
}

void warnings_add_all(struct warnings *warnings, const struct warnings *others)
{
	array_for_each(warning, others)
		warnings_add_copy(warnings, warning, NULL);
}

void warnings_raise(struct warnings *warnings, const struct warning_kind *kind,
		    const struct figure *figures)
{
	struct warning warning = {.kind = kind, .code = (char *)kind->code};

	warning.figures.items = (struct figure *)figures;
	while (figures[warning.figures.count].name)
		warning.figures.count++;
	warnings_add_copy(warnings, &warning, NULL);
}

void warnings_add_prose(struct warnings *warnings, const char *code, const char *text)
{
	size_t length = strcspn(text, ";");
	AUTO_FREE char *fact = must_strndup(text, length);
	struct figure figures[] = {FIGURE(fact, fact), FIGURE(remedy, text + length)};
	struct warning warning = {.kind = &warning_kind_prose,
				  .code = (char *)code,
				  .figures = {.items = figures, .count = COUNT_OF(figures)}};

	warnings_add_copy(warnings, &warning, NULL);
}

bool warnings_have(const struct warnings *warnings, const char *code)
{
	array_for_each(warning, warnings)
		if (strcmp(warning->code, code) == 0)
			return true;
	return false;
}

const struct warning *warnings_find(const struct warnings *warnings,
				    const struct warning_kind *kind)
{
	array_for_each(warning, warnings)
		if (warning->kind == kind)
			return warning;
	return NULL;
}

static void free_warning(struct warning *warning)
{
	array_for_each(figure, &warning->figures) {
		free((char *)figure->name);
		free((char *)figure->text);
	}
	array_free(&warning->figures);
	free(warning->code);
	free(warning->origin);
}

void warnings_withdraw(struct warnings *warnings, const struct warnings *outdated)
{
	size_t kept = 0;

	array_for_each(warning, warnings) {
		if (warnings_contain(outdated, warning))
			free_warning(warning);
		else
			warnings->items[kept++] = *warning;
	}
	warnings->count = kept;
}

void warnings_keep_latest(struct warnings *warnings, size_t most_of_a_kind)
{
	struct map left = {0};
	size_t kept = 0;

	array_for_each(warning, warnings)
		map_set(&left, (uintptr_t)warning->kind,
			map_get(&left, (uintptr_t)warning->kind) + 1);
	array_for_each(warning, warnings) {
		uint64_t count = map_get(&left, (uintptr_t)warning->kind);

		map_set(&left, (uintptr_t)warning->kind, count - 1);
		if (count > most_of_a_kind)
			free_warning(warning);
		else
			warnings->items[kept++] = *warning;
	}
	warnings->count = kept;
	map_free(&left, NULL);
}

void warnings_free(struct warnings *warnings)
{
	array_for_each(warning, warnings)
		free_warning(warning);
	array_free(warnings);
}
