#include "support/scene.h"

#include <elf.h>

#define PUT8(bytes, ...) PUT_VALUES(bytes, 1, __VA_ARGS__)
#define PUT16(bytes, ...) PUT_VALUES(bytes, 2, __VA_ARGS__)
#define PUT_WORDS(scene, bytes, ...) PUT_VALUES(bytes, (scene)->arch->word_size, __VA_ARGS__)

#define SECTION_HEADERS 0x100

/* Where each name starts, in one table for sections and symbols. */
static const char section_names[] = "\0.text\0.eh_frame\0.symtab\0.strtab";
enum {
	TEXT_NAME = 1,
	EH_FRAME_NAME = 7,
	SYMTAB_NAME = 17,
	STRTAB_NAME = 25
};

struct scene *scene_create(const struct arch *arch, bool big_endian)
{
	struct scene *scene = NEW(struct scene);

	scene->arch = arch;
	scene->run = (struct run){.arch = arch->id == ARCH_X86 ? ARCH_X86_64 : arch->id,
				  .big_endian = big_endian,
				  .call_graph = CALL_GRAPH_AUTO,
				  .max_stack = 64};
	scene->image.big_endian = scene->eh_frame.big_endian = big_endian;
	scene->registers.known = UINT32_MAX;
	return scene;
}

void scene_destroy(struct scene *scene)
{
	if (scene->unwinder) {
		unwinder_destroy(scene->unwinder);
		object_store_destroy(scene->store);
		recording_destroy(scene->recording);
	}
	address_space_free(&scene->space);
	array_free(&scene->frames);
	buffer_free(&scene->image.buffer);
	buffer_free(&scene->eh_frame.buffer);
	free(scene);
}

void scene_add_cfi(struct scene *scene, unsigned slot, const void *instructions, size_t size)
{
	const struct arch *arch = scene->arch;
	struct perf_bytes *table = &scene->eh_frame;

	/* One CIE: version 1, no augmentation, factors of 1 and -1, the return address's column. */
	if (!table->buffer.size) {
		PUT32(table, 9, 0);
		PUT8(table, 1, 0, 1, 0x7f,
		     arch->lr == NO_REGISTER ? 2 * arch->word_size : arch->lr);
	}
	PUT32(table, 4 + 2 * arch->word_size + size, table->buffer.size + 4);
	PUT_WORDS(scene, table, SCENE_TEXT + slot * SCENE_SLOT, SCENE_SLOT);
	buffer_put(&table->buffer, instructions, size);
}

static void pad_to(struct perf_bytes *bytes, size_t offset)
{
	while (bytes->buffer.size < offset)
		PUT8(bytes, 0);
}

static void put_headers(struct scene *scene)
{
	static const uint16_t machines[ARCH_COUNT] = {[ARCH_ARM] = EM_ARM,
						      [ARCH_AARCH64] = EM_AARCH64,
						      [ARCH_X86_64] = EM_X86_64,
						      [ARCH_X86] = EM_386};
	struct perf_bytes *image = &scene->image;
	bool is_64 = scene->arch->word_size == 8;

	PUT8(image, 0x7f, 'E', 'L', 'F', is_64 ? ELFCLASS64 : ELFCLASS32,
	     image->big_endian ? ELFDATA2MSB : ELFDATA2LSB, EV_CURRENT);
	pad_to(image, EI_NIDENT);
	PUT16(image, ET_DYN, machines[scene->arch->id]);
	PUT32(image, EV_CURRENT);
	PUT_WORDS(scene, image, SCENE_TEXT + scene->is_thumb[0], is_64 ? 64 : 52, SECTION_HEADERS);
	PUT32(image, scene->arch->id == ARCH_ARM && image->big_endian ? EF_ARM_BE8 : 0);
	PUT16(image, is_64 ? 64 : 52, is_64 ? 56 : 32, 1, is_64 ? 64 : 40, 5, 4);
	PUT32(image, PT_LOAD);
	if (is_64)
		PUT32(image, PF_R | PF_X);
	PUT_WORDS(scene, image, SCENE_TEXT, SCENE_TEXT, SCENE_TEXT, sizeof(scene->text),
		  sizeof(scene->text));
	if (!is_64)
		PUT32(image, PF_R | PF_X);
	PUT_WORDS(scene, image, SCENE_TEXT);
}

static void put_symbols(const struct scene *scene, struct perf_bytes *symbols, struct buffer *names)
{
	bool is_64 = scene->arch->word_size == 8;

	pad_to(symbols, is_64 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym));
	for (unsigned slot = 0; slot < SCENE_SLOTS; slot++) {
		uint64_t value = SCENE_TEXT + slot * SCENE_SLOT + scene->is_thumb[slot];

		if (!scene->names[slot])
			continue;
		PUT32(symbols, names->size);
		buffer_put(names, scene->names[slot], strlen(scene->names[slot]) + 1);
		if (!is_64)
			PUT32(symbols, value, scene->sizes[slot] ?: SCENE_SLOT);
		PUT8(symbols, ELF32_ST_INFO(STB_GLOBAL, STT_FUNC), 0);
		PUT16(symbols, 1);
		if (is_64)
			PUT64(symbols, value, scene->sizes[slot] ?: SCENE_SLOT);
	}
}

static void put_section_header(struct scene *scene, unsigned name, unsigned type, size_t offset,
			       size_t size)
{
	struct perf_bytes *image = &scene->image;
	bool is_text = name == TEXT_NAME, is_symtab = type == SHT_SYMTAB;

	PUT32(image, name, type);
	PUT_WORDS(scene, image, is_text ? SHF_ALLOC | SHF_EXECINSTR : 0, is_text ? offset : 0,
		  offset, size);
	PUT32(image, is_symtab ? 4 : 0, is_symtab);
	PUT_WORDS(scene, image, 1, is_symtab ? 8 + 2 * scene->arch->word_size : 0);
}

static void build_image(struct scene *scene)
{
	AUTO_PERF_BYTES struct perf_bytes symbols = {.big_endian = scene->run.big_endian};
	AUTO_BUFFER struct buffer names = {0};
	const struct buffer *cfi = &scene->eh_frame.buffer;
	struct buffer *image = &scene->image.buffer;
	size_t symtab = SCENE_TEXT + sizeof(scene->text);

	buffer_put(&names, section_names, sizeof(section_names));
	put_symbols(scene, &symbols, &names);
	PUT32(&scene->eh_frame, 0);
	put_headers(scene);
	pad_to(&scene->image, SECTION_HEADERS);
	put_section_header(scene, 0, SHT_NULL, 0, 0);
	put_section_header(scene, TEXT_NAME, SHT_PROGBITS, SCENE_TEXT, sizeof(scene->text));
	put_section_header(scene, EH_FRAME_NAME, SHT_PROGBITS,
			   symtab + symbols.buffer.size + names.size, cfi->size);
	put_section_header(scene, SYMTAB_NAME, SHT_SYMTAB, symtab, symbols.buffer.size);
	put_section_header(scene, STRTAB_NAME, SHT_STRTAB, symtab + symbols.buffer.size,
			   names.size);
	pad_to(&scene->image, SCENE_TEXT);
	buffer_put(image, scene->text, sizeof(scene->text));
	buffer_put(image, symbols.buffer.bytes, symbols.buffer.size);
	buffer_put(image, names.bytes, names.size);
	buffer_put(image, cfi->bytes, cfi->size);
}

static uint32_t map_module(struct scene *scene, struct module module, uint64_t start, uint64_t bias)
{
	struct mapping mapping = {start, start + 0x1000, bias,
				  recording_add_module(scene->recording, &module), true};

	address_space_map(&scene->space, &mapping);
	return mapping.module;
}

static void open_scene(struct scene *scene)
{
	struct module program = {.kind = MODULE_FILE, .arch = scene->arch->id, .path = "/program"};
	struct module absent = {.kind = MODULE_FILE, .path = "/absent", .has_file_offsets = true};
	struct object *object;

	build_image(scene);
	if (object_open_image("program", scene->image.buffer.bytes, scene->image.buffer.size,
			      &object))
		abort();
	scene->recording = recording_create();
	scene->store = object_store_create(scene->recording, &scene->paths);
	object_store_adopt(scene->store, map_module(scene, program, AT(0, 0), SCENE_BIAS), object);
	map_module(scene, absent, SCENE_ABSENT_FILE, 0);
	map_module(scene, (struct module){.kind = MODULE_JIT}, SCENE_JIT, 0);
	if (scene->arch->id == ARCH_ARM)
		map_module(scene, (struct module){.kind = MODULE_VECTORS}, SCENE_VECTORS, 0);
	scene->unwinder = unwinder_create(scene->recording, scene->store, &scene->run);
}

/* In the kernel's order. */
static struct sampled_registers sample_registers(const struct scene *scene, uint64_t *values)
{
	static const uint8_t x86_64[] = {0, 3, 2, 1, 4, 5, 6, 7}, x86[] = {0, 3, 1, 2, 6, 7, 5, 4};
	const struct arch *arch = scene->arch;
	bool is_x86 = arch->lr == NO_REGISTER;
	unsigned pc = is_x86 ? 8 : arch->id == ARCH_ARM ? 15 : 32;

	for (unsigned i = 0; i < pc; i++) {
		unsigned number = !is_x86 ? i : arch->word_size == 8 ? x86_64[i] : x86[i];

		values[i] = number == arch->sp ? SCENE_STACK : scene->registers.value[number];
	}
	values[pc] = scene->registers.pc;
	return (struct sampled_registers){arch->word_size, (UINT64_C(2) << pc) - 1, values};
}

enum stack_end scene_walk(struct scene *scene)
{
	uint64_t values[REGISTER_COUNT + 1];
	struct raw_sample sample = scene->sample;

	if (!scene->unwinder)
		open_scene(scene);
	sample.ip = scene->registers.pc;
	if (scene->registers.known)
		sample.registers = sample_registers(scene, values);
	return unwinder_walk(scene->unwinder, &scene->space, &sample, &scene->frames);
}
