/* From a PMU's events and terms to the bits that its format gives them. */
#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/procfs.h"
#include "events/pmu.h"

static const char *const config_names[CONFIG_WORDS] = {"config", "config1", "config2"};

/* CONFIG_WORDS if it is none. */
static size_t config_word(const char *name, size_t length)
{
	size_t word = 0;

	while (word < CONFIG_WORDS && (strlen(config_names[word]) != length ||
				       strncasecmp(config_names[word], name, length) != 0))
		word++;
	return word;
}

struct error *pmu_place_bits(const char *format, uint64_t value, uint64_t config[CONFIG_WORDS])
{
	size_t length = strcspn(format, ":"), word = config_word(format, length);
	AUTO_ARRAY struct id_list bits = {0};

	if (word == CONFIG_WORDS || !format[length])
		return error_new("its format '%s' is not supported", format);
	TRY(error_wrap(parse_id_list(format + length + 1, 63, &bits), "its format '%s'", format));
	if (bits.count < 64 && value >> bits.count)
		return error_new("0x%" PRIx64 " does not fit in its %zu bits", value, bits.count);
	array_for_each(bit, &bits) {
		config[word] = (config[word] & ~(UINT64_C(1) << *bit)) | (value & 1) << *bit;
		value >>= 1;
	}
	return NULL;
}

static struct error *encode_format_term(const struct pmu *pmu, const char *term, uint64_t value,
					uint64_t config[CONFIG_WORDS], struct arena *arena)
{
	AUTO_ARRAY struct string_list terms = {0};
	AUTO_BUFFER struct buffer known = {0};

	read_entries(arena_printf(arena, "%s/format", pmu->folder), arena, &terms);
	array_for_each(name, &terms) {
		buffer_printf(&known, "%s, ", *name);
		if (!names_match(*name, term))
			continue;

		AUTO_FREE char *format = pmu_read(pmu, "format/%s", *name);

		return error_wrap(pmu_place_bits(format ? format : "", value, config), "term '%s'",
				  term);
	}
	/* XScale's driver, like all of old kernels, describes no format. */
	if (!terms.count && names_match(term, "event"))
		return pmu_place_bits("config:0-63", value, config);
	return error_new("%s has no event or term '%s'; its terms are %sconfig, period and freq",
			 pmu->name, term, buffer_text(&known));
}

struct error *pmu_encode_term(const struct pmu *pmu, const char *term, const char *value,
			      uint64_t config[CONFIG_WORDS])
{
	size_t word = config_word(term, strlen(term));
	struct arena arena = {0};
	uint64_t number = 1;

	if (value)
		TRY(error_wrap(parse_count(value, 0, UINT64_MAX, &number), "term '%s'", term));
	if (word < CONFIG_WORDS) {
		config[word] = number;
		return NULL;
	}

	struct error *error = encode_format_term(pmu, term, number, config, &arena);

	arena_free(&arena);
	return error;
}

struct error *pmu_encode_event(const struct pmu *pmu, const char *name,
			       uint64_t config[CONFIG_WORDS])
{
	AUTO_FREE char *text = pmu_read(pmu, "events/%s", name);

	if (!text || !*text)
		return error_new("cannot read %s/events/%s", pmu->folder, name);
	for (char *rest = text, *value; (value = strsep(&rest, ","));) {
		const char *term = strsep(&value, "=");

		/* "?" is for the user to fill in, and a period is only the kernel's suggestion. */
		if ((!value || strcmp(value, "?") != 0) && strcmp(term, "period") != 0)
			TRY(pmu_encode_term(pmu, term, value, config));
	}
	return NULL;
}
