#include "compilation.h"

#include "base/limits.h"

struct line_writer {
	struct buffer *image;
	size_t file_at; /* where in the image the last file's name is, or 0 */
};

static void put_string(struct buffer *image, const char *text)
{
	buffer_put(image, text, strlen(text) + 1);
}

static void put_line(void *context, uint64_t offset, uint32_t line, const char *file)
{
	struct line_writer *writer = context;
	struct buffer *image = writer->image;
	bool is_same =
		writer->file_at && !strcmp((const char *)image->bytes + writer->file_at, file);

	buffer_put_varint(image, offset);
	buffer_put_varint(image, line);
	writer->file_at = is_same ? writer->file_at : image->size;
	put_string(image, is_same ? "" : file);
}

uint32_t compilation_add(struct recording *recording, uint32_t like, const struct jit_watch *watch,
			 const struct code_entry *entry)
{
	struct module module = *recording_module(recording, like);
	AUTO_BUFFER struct buffer image = {0};

	put_string(&image, entry->name);
	buffer_put_varint(&image, entry->size);
	if (!jit_dump_read_code(watch->log.fd, entry, &image) || image.size > LIMIT_MODULE_IMAGE)
		return 0;

	size_t without_lines = image.size;

	jit_dump_read_lines(watch->log.fd, &watch->dump, entry,
			    (struct line_visitor){put_line, &(struct line_writer){&image, 0}});
	module.serial = 0;
	module.load_address = entry->address;
	module.image = image.bytes;
	module.image_size = image.size > LIMIT_MODULE_IMAGE ? without_lines : image.size;
	return recording_add_module(recording, &module);
}

/* Returns a cursor at the lines. */
static struct cursor read_head(const struct module *module, struct symbol *symbol,
			       struct code *code)
{
	struct cursor in = cursor_over(module->image,
				       module->kind == MODULE_JIT ? module->image_size : 0, false);

	*symbol = (struct symbol){.address = module->load_address};
	symbol->name = cursor_string(&in);
	symbol->size = cursor_varint(&in);
	*code = (struct code){.bytes = cursor_take(&in, symbol->size),
			      .elf_vaddr = symbol->address,
			      .size = (size_t)symbol->size};
	return in;
}

bool compilation_read(const struct module *module, struct symbol *symbol, struct code *code)
{
	return !read_head(module, symbol, code).failed;
}

struct object_frame compilation_line(const struct module *module, uint64_t runtime_addr)
{
	struct symbol symbol;
	struct code code;
	struct cursor in = read_head(module, &symbol, &code);
	struct object_frame found = {0};
	const char *file = NULL;

	for (uint64_t nearest = 0; in.left;) {
		uint64_t offset = cursor_varint(&in), line = cursor_varint(&in);
		const char *name = cursor_string(&in);

		file = name && *name ? name : file;
		if (name && offset >= nearest && offset <= runtime_addr - symbol.address) {
			found = (struct object_frame){.file = file, .line = (uint32_t)line};
			nearest = offset;
		}
	}
	return found;
}
