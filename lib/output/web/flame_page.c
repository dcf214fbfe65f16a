/* The HTML page: a heading that needs no script, the data, and the viewer. */
#include <errno.h>

#include "base/compress.h"
#include "base/text.h"
#include "flame_assets.h"
#include "flame_sums.h"
#include "markup.h"
#include "page_data.h"

static void print_element(FILE *out, const char *open, const char *text, const char *close)
{
	fputs(open, out);
	markup_print(out, text);
	fputs(close, out);
}

static void print_head(const struct flame_graph *graph, FILE *out)
{
	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
	      "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
	      "<link rel=\"icon\" href=\"data:,\">\n",
	      out);
	print_element(out, "<title>", flame_title(graph), " - armprof</title>\n");
	fprintf(out, "<style>\n%s</style>\n</head>\n", page_style);
}

static void print_warnings(const struct warnings *warnings, bool routine, FILE *out)
{
	array_for_each(warning, warnings) {
		if (warning_is_routine(warning) != routine)
			continue;

		AUTO_FREE char *text = warning_text(warning);

		print_element(out, routine ? "<p class=\"note\">" : "<p class=\"note serious\">",
			      text, " ");
		print_element(out, "<small>", warning->code, "</small></p>\n");
	}
}

/* The routine ones take one line until they are asked for. */
static void print_notes(const struct warnings *warnings, FILE *out)
{
	AUTO_BUFFER struct buffer briefs = {0};
	size_t count = 0;

	array_for_each(warning, warnings) {
		AUTO_FREE char *brief = warning_brief(warning);

		if (warning_is_routine(warning))
			buffer_printf(&briefs, "%s%s", count++ ? "; " : "", brief);
	}
	if (!count)
		return;
	fprintf(out, "<details><summary>%zu note%s: ", count, count == 1 ? "" : "s");
	print_element(out, "", buffer_text(&briefs), "</summary>\n");
	print_warnings(warnings, true, out);
	fputs("</details>\n", out);
}

static void print_header(const struct flame_graph *graph, FILE *out)
{
	AUTO_FREE char *summary = flame_summary(graph);

	print_element(out, "<header>\n<h1>", flame_title(graph), "</h1>\n");
	print_element(out, "<p id=\"summary\">", summary, "</p>\n");
	print_notes(&graph->profile->recording->warnings, out);
	print_warnings(&graph->profile->recording->warnings, false, out);
	fputs("</header>\n", out);
}

static struct error *pack_data(const struct flame_graph *graph, struct buffer *packed)
{
	AUTO_FREE char *text = NULL;
	size_t size = 0;
	FILE *stream = open_memstream(&text, &size);

	if (!stream)
		return error_errno(errno, "making the page");
	page_print_data(graph, stream);
	if (ferror(stream) | fclose(stream))
		return error_errno(ENOMEM, "making the page");
	return compress_gzip(text, size, packed);
}

/* Joined in one module, they share a scope, and need no imports. Each of those is one line. */
static void print_modules(FILE *out)
{
	for (const char *line = page_modules; *line;) {
		size_t length = strcspn(line, "\n");

		length += line[length] != 0;
		if (!text_starts_with(line, "import "))
			fwrite(line, 1, length, out);
		line += length;
	}
}

struct error *flame_write_page(struct profile *profile, const struct flame_options *options,
			       FILE *out)
{
	AUTO(flame_graph) *graph = flame_graph_create(profile, options, true);
	AUTO_BUFFER struct buffer packed = {0};

	TRY(pack_data(graph, &packed));
	print_head(graph, out);
	fputs("<body>\n", out);
	print_header(graph, out);
	fprintf(out, "%s<script type=\"text/plain\" id=\"profile\">", page_body);
	markup_print_base64(out, packed.bytes, packed.size);
	fputs("</script>\n<script type=\"module\">\n", out);
	print_modules(out);
	fputs("</script>\n</body>\n</html>\n", out);
	return NULL;
}
