/* What a text report says above its tables. Each function gives the lines that it takes. */
#include <string.h>

#include "base/buffer.h"
#include "profile/programs.h"
#include "profile/quality.h"
#include "report_text.h"

#define LEAST_PROGRAM_PERCENT 1
#define SHORTEST_TITLE 12

static void describe_run(const struct report *report, struct buffer *text)
{
	struct run run = report_merged_run(report);
	size_t runs = report->profile->recording->runs.count;
	uint64_t cpu_ns = run.user_ns + run.system_ns;
	bool is_brief = report->options.view == VIEW_OVERVIEW;

	if (runs > 1)
		buffer_printf(text, ", %zu recordings merged", runs);
	if (run.duration_ns)
		buffer_printf(text, ", %s", format_duration(run.duration_ns).text);
	if (run.duration_ns && cpu_ns)
		buffer_printf(text, ", %s on CPU", format_duration(cpu_ns).text);
	if (report_waiting_percent(report) >= 1)
		buffer_printf(text, ", %.0f%% off CPU", report_waiting_percent(report));
	if (arch_id_name(run.arch) && !is_brief)
		buffer_printf(text, ", %s", arch_id_name(run.arch));
	if (run.exit_status != NO_EXIT_STATUS && (run.exit_status || !is_brief))
		buffer_printf(text, ", exit status %d", run.exit_status);
}

static char *title_of(const struct report *report)
{
	struct run run = report_merged_run(report);

	return text_escape(run.command
				   ?: report->profile->recording->runs.count > 1
				      ? "several commands"
				      : run.path);
}

/* `facts` starts with a separator. */
static unsigned print_title(const struct terminal *terminal, const char *title,
			    struct buffer *facts)
{
	size_t room = MAX(terminal->width - MIN(facts->size + 1, terminal->width), SHORTEST_TITLE);
	AUTO_FREE char *fitted = shorten(
		title, room,
		terminal->is_terminal || terminal->table_width ? SHORTEN_END : SHORTEN_NEVER);

	if (terminal->out) {
		terminal_put(terminal, STYLE_HEADING, fitted);
		fprintf(terminal->out, facts->size ? ":%s\n" : "%s\n",
			buffer_text(facts) + !!facts->size);
	}
	return 1;
}

unsigned print_run(const struct terminal *terminal, const struct report *report)
{
	AUTO_FREE char *title = title_of(report);
	AUTO_BUFFER struct buffer facts = {0};

	describe_run(report, &facts);
	return print_title(terminal, title, &facts);
}

static void describe_stacks(const struct profile *profile, uint32_t event, const char *adjective,
			    struct buffer *text)
{
	struct stack_quality quality = quality_of_stacks(profile, event);

	if (quality.complete || quality.truncated)
		buffer_printf(text, ", %g%% %s", quality_whole_percent(&quality), adjective);
	else if (profile->totals.items[event].kept_samples && !quality.without_user_part &&
		 !profile->recording->events.items[event].has_states)
		buffer_printf(text, ", recorded without call chains");
	if (quality.module &&
	    !warnings_have(&profile->recording->warnings, WARNING_TRUNCATED_STACKS))
		buffer_printf(text, " (cut in %s)",
			      recording_module(profile->recording, quality.module)->name);
	if (quality.unseen_percent >= 1)
		buffer_printf(text, ", %.0f%% of the time without a stack", quality.unseen_percent);
	if (quality.without_user_part * 100 > profile->totals.items[event].kept_samples)
		buffer_printf(text, ", %s in exec or exit",
			      format_count(quality.without_user_part).text);
}

static void describe_count(const struct profile_totals *totals, struct buffer *text)
{
	buffer_printf(text, "%s", format_count(totals->kept_samples).text);
	if (totals->kept_samples != totals->recorded_samples)
		buffer_printf(text, " of %s", format_count(totals->recorded_samples).text);
	buffer_printf(text, " sample%s", totals->recorded_samples == 1 ? "" : "s");
}

static void describe_event(const struct event *event, bool is_brief, struct buffer *text)
{
	buffer_printf(text, "%s", event->name);
	if (event->scope != SCOPE_ALL && !event->has_states &&
	    !(is_brief && strchr(event->name, ':')))
		buffer_printf(text, " in %s code", event_scope_name(event->scope));
}

static void describe_samples(const struct report *report, uint32_t index, struct buffer *text)
{
	const struct profile *profile = report->profile;
	const struct event *event = &profile->recording->events.items[index];
	const struct profile_totals *totals = &profile->totals.items[index];
	bool is_brief = report->options.view == VIEW_OVERVIEW && report->sections.count == 1;

	if (is_brief) {
		describe_count(totals, text);
		buffer_printf(text, " of ");
	}
	describe_event(event, is_brief, text);
	if (!is_brief) {
		buffer_printf(text, ": ");
		describe_count(totals, text);
	}
	if (!is_brief && totals->kept_samples && event->counts_ns)
		buffer_printf(text, " (%s)", format_duration(totals->kept_weight).text);
	else if (!is_brief && totals->kept_samples)
		buffer_printf(text, " (%s events)", format_count(totals->kept_weight).text);
	if (totals->kept_weight != totals->weight)
		buffer_printf(text, ", %.1f%% kept",
			      profile_percent(profile, index, totals->kept_weight));
	if (event->totals.lost)
		buffer_printf(text, ", %s lost", format_count(event->totals.lost).text);
	describe_stacks(profile, index, is_brief ? "whole" : "of stacks complete", text);
}

/* In one line with the run, if that leaves room for the whole command. */
static unsigned print_samples(const struct terminal *terminal, const struct report *report,
			      uint32_t event, bool with_run)
{
	AUTO_BUFFER struct buffer samples = {0};
	AUTO_BUFFER struct buffer both = {0};
	AUTO_FREE char *title = title_of(report);

	describe_samples(report, event, &samples);
	describe_run(report, &both);

	AUTO_FREE char *escaped = text_escape(buffer_text(&samples));

	buffer_printf(&both, "; %s", escaped);
	if (with_run && report->options.view == VIEW_OVERVIEW &&
	    text_width(title) + both.size < terminal->width)
		return print_title(terminal, title, &both);

	unsigned lines = with_run ? print_run(terminal, report) : 0;

	return lines + terminal_paragraph(terminal, STYLE_PLAIN, "%s", buffer_text(&samples));
}

static unsigned print_programs(const struct terminal *terminal, const struct profile *profile,
			       uint32_t event)
{
	AUTO_ARRAY struct program_shares shares = {0};
	AUTO_BUFFER struct buffer text = {0};
	static const char label[] = "Programs: ", ending[] = " (-s pid has each process)";
	size_t shown = 0;

	program_shares_find(profile, event, &shares);
	array_for_each(share, &shares) {
		double percent = profile_percent(profile, event, share->weight);
		AUTO_FREE char *item =
			must_asprintf("%s%s %.0f%%", shown ? ", " : "", share->name, percent);

		if (share->weight * 100.0 < (double)profile->totals.items[event].kept_weight *
						    LEAST_PROGRAM_PERCENT ||
		    (shown > 1 && strlen(label) + text.size + strlen(item) > terminal->width))
			break;
		buffer_printf(&text, "%s", item);
		shown++;
	}
	if (shown < 2 && (!shown || shares.items->weight * 100.0 >=
					    (double)profile->totals.items[event].kept_weight *
						    (100 - LEAST_PROGRAM_PERCENT)))
		return 0;
	return terminal_paragraph(
		terminal, STYLE_PLAIN, "%s%s%s", label, buffer_text(&text),
		strlen(label) + text.size + strlen(ending) <= terminal->width ? ending : "");
}

static unsigned print_core_types(const struct terminal *terminal, const struct histogram *histogram)
{
	AUTO_BUFFER struct buffer text = {0};

	array_for_each(share, &histogram->core_types)
		buffer_printf(&text, "%s%s %.1f%% (%s samples)", text.size ? ", " : "", share->name,
			      profile_percent(histogram->profile, histogram->options.event,
					      share->weight),
			      format_count(share->samples).text);
	return text.size ? terminal_paragraph(terminal, STYLE_PLAIN, "by core type: %s",
					      buffer_text(&text))
			 : 0;
}

unsigned print_section_head(const struct terminal *terminal, const struct report *report,
			    const struct report_section *section)
{
	const struct event *event = &report->profile->recording->events.items[section->event];
	const struct histogram *finest = section->pcs ?: section->histogram;
	unsigned lines =
		print_samples(terminal, report, section->event, report->sections.count == 1);

	if (!finest || !finest->rows.count)
		return lines;
	if (section->pcs)
		lines += print_programs(terminal, report->profile, section->event);
	lines += print_core_types(terminal, finest);
	if (event->imprecise && (finest->fields & BIT(FIELD_LINE)) && !section->pcs)
		lines += terminal_paragraph(terminal, STYLE_PLAIN,
					    "This event is imprecise: the cause may lie a few "
					    "instructions before the pc.");
	return lines;
}
