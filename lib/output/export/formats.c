#include "base/buffer.h"
#include "base/parse.h"
#include "output/export.h"
#include "output/firefox.h"
#include "output/folded.h"
#include "output/perf_export.h"
#include "output/pprof.h"

static struct error *write_folded(struct profile *profile, FILE *out)
{
	export_folded(profile, profile_first_event(profile), false, out);
	return NULL;
}

static struct error *write_folded_counts(struct profile *profile, FILE *out)
{
	export_folded(profile, profile_first_event(profile), true, out);
	return NULL;
}

static const struct export_format formats[] = {
	{"folded", .holds_one_event = true, .output.allows_terminal = true, .write = write_folded,
	 .write_counts = write_folded_counts},
	{"pprof", .write = export_pprof},
	{"perf", .needs_samples = true, .write = export_perf},
	{"firefox", .needs_samples = true, .holds_one_event = true, .write = export_firefox},
};

struct error *export_format_find(const char *name, const struct export_format **format)
{
	AUTO_BUFFER struct buffer names = {0};

	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		*format = &formats[i];
		if (name && names_match(name, formats[i].name))
			return NULL;
		buffer_printf(&names, "%s%s",
			      !i			  ? ""
			      : i + 1 < COUNT_OF(formats) ? ", "
			      : name			  ? " and "
							  : " or ",
			      formats[i].name);
	}
	if (!name)
		return error_new("no format was given; use --format %s", buffer_text(&names));
	return error_new("'%s' is not one of %s", name, buffer_text(&names));
}
