/*
 *	list  = item, separated by commas or spaces
 *	item  = event | "{" events "}" [":" modifiers]
 *	event = head ["/" terms "/"] [":" modifiers]
 */
#include "events/selector.h"

#include <string.h>

#include "base/limits.h"

#define SEPARATORS ", \t\n"
#define MODIFIERS "ukpPS"

struct parser {
	const char *at;
	struct arena *arena;
	struct selectors *selectors;
};

static const char *take_until(struct parser *parser, const char *stops)
{
	size_t length = strcspn(parser->at, stops);

	parser->at += length;
	return arena_string(parser->arena, parser->at - length, length);
}

static bool accept(struct parser *parser, char wanted)
{
	if (*parser->at != wanted)
		return false;
	parser->at++;
	return true;
}

static struct error *apply_modifiers(struct selector *selector, const char *modifiers)
{
	if (!*modifiers || modifiers[strspn(modifiers, MODIFIERS)])
		return error_new("':%s' is no modifier; " MODIFIER_ADVICE, modifiers);
	for (const char *at = modifiers; *at; at++) {
		selector->user |= *at == 'u';
		selector->kernel |= *at == 'k';
		selector->precise += *at == 'p';
		selector->most_precise |= *at == 'P';
		selector->reads_group |= *at == 'S';
	}
	return selector->precise > 3 ? error_new("the highest precision is :ppp") : NULL;
}

static struct error *parse_rate(struct selector *selector, struct term term)
{
	if (!term.value)
		return error_new("'%s' needs a value, as in %s=1000", term.key, term.key);
	if (selector->period || selector->frequency)
		return error_new("give an event one period or one freq");
	return parse_count(term.value, 1, INT64_MAX,
			   names_match(term.key, "freq") ? &selector->frequency
							 : &selector->period);
}

static struct error *parse_terms(struct parser *parser, struct selector *selector,
				 const char **label)
{
	AUTO_ARRAY struct string_list words = {0};

	parse_words(take_until(parser, "/"), SEPARATORS, parser->arena, &words);
	if (!accept(parser, '/'))
		return error_new("a closing '/' is missing, as in cycles/period=100000/");

	struct term *terms = arena_alloc(parser->arena, (words.count + 1) * sizeof(*terms));

	selector->terms = terms;
	array_for_each(word, &words) {
		const char *equals = strchr(*word, '=');
		struct term term = {arena_string(parser->arena, *word, strcspn(*word, "=")),
				    equals ? equals + 1 : NULL};

		if (names_match(term.key, "period") || names_match(term.key, "freq"))
			TRY(parse_rate(selector, term));
		else if (names_match(term.key, "name") && term.value && *term.value)
			*label = term.value;
		else
			terms[selector->term_count++] = term;
	}
	return NULL;
}

/* A tracepoint's name has a colon of its own. */
static const char *take_head(struct parser *parser)
{
	const char *start = parser->at, *stops = SEPARATORS "{}/:";

	parser->at += strcspn(parser->at, stops);
	if (*parser->at == ':' &&
	    strcspn(parser->at + 1, stops) > strspn(parser->at + 1, MODIFIERS))
		parser->at += 1 + strcspn(parser->at + 1, stops);
	return arena_string(parser->arena, start, (size_t)(parser->at - start));
}

static struct error *parse_event(struct parser *parser, size_t group)
{
	const char *start = parser->at, *label = NULL;
	struct selector selector = {.head = take_head(parser),
				    .group = group,
				    .is_member = group != parser->selectors->count};

	if (!*selector.head)
		return error_new("an event's name is missing before '%s'", parser->at);
	if (parser->selectors->count == LIMIT_EVENTS)
		return error_new("there can be at most %d events", LIMIT_EVENTS);
	if (accept(parser, '/'))
		TRY(parse_terms(parser, &selector, &label));
	/* After terms the colon may be left out. */
	if (accept(parser, ':') || strcspn(parser->at, SEPARATORS "{}"))
		TRY(apply_modifiers(&selector, take_until(parser, SEPARATORS "{}")));
	selector.name = label ? label : arena_string(parser->arena, start, parser->at - start);
	array_push(parser->selectors, selector);
	return NULL;
}

static bool skip_separators(struct parser *parser)
{
	parser->at += strspn(parser->at, SEPARATORS);
	return *parser->at;
}

static struct error *parse_group(struct parser *parser)
{
	struct selectors *selectors = parser->selectors;
	size_t first = selectors->count;

	while (skip_separators(parser) && *parser->at != '}') {
		if (*parser->at == '{')
			return error_new("a group cannot hold another");
		TRY(parse_event(parser, first));
	}
	if (!accept(parser, '}'))
		return error_new("a closing '}' is missing");
	if (selectors->count == first)
		return error_new("a group is empty");
	if (!accept(parser, ':'))
		return NULL;

	const char *modifiers = take_until(parser, SEPARATORS);

	for (size_t i = first; i < selectors->count; i++)
		TRY(apply_modifiers(&selectors->items[i], modifiers));
	return NULL;
}

/* :S is of a whole group, wherever it stands, and means nothing to one event. */
static void spread_group_reading(struct selectors *selectors)
{
	array_for_each(selector, selectors)
		selectors->items[selector->group].reads_group |= selector->reads_group;
	array_for_each(selector, selectors)
		selector->reads_group = selectors->items[selector->group].reads_group &&
					(selector->is_member || (selector < array_last(selectors) &&
								 selector[1].is_member));
}

struct error *selectors_parse(const char *text, struct arena *arena, struct selectors *selectors)
{
	struct parser parser = {text, arena, selectors};

	if (!skip_separators(&parser))
		return error_new("-e names no event; `armprof list` shows them");
	do {
		TRY(error_wrap(accept(&parser, '{') ? parse_group(&parser)
						    : parse_event(&parser, selectors->count),
			       "event '%s'", text));
	} while (skip_separators(&parser));
	spread_group_reading(selectors);
	return NULL;
}
