#include "object/cfi.h"

#include <dwarf.h>

#include "lib/object/state.h"

#define MAX_OPERATIONS 256

struct cfi_tables {
	Dwarf_CFI *eh_frame, *debug_frame;
	struct dwarf_handle
		debug_handle; /* on .debug_frame alone, so that nothing else is inflated */
	bool has_sought_debug_frame;
	uint64_t discarded_size; /* .debug_frame is not to be trusted below this address */
	ARRAY(struct cfi_expression) expressions;
	struct map expression_numbers; /* by a hash of their operations; index + 1 */
	struct arena operations;
};

/* One row of a table, on its way to a rule. */
struct cfi_row {
	struct cfi_tables *tables;
	const struct arch *arch;
	Dwarf_Frame *frame;
	int return_column;
};

void cfi_tables_destroy(struct cfi_tables *tables)
{
	if (!tables)
		return;
	if (tables->eh_frame)
		dwarf_cfi_end(tables->eh_frame);
	dwarf_handle_close(&tables->debug_handle);
	array_free(&tables->expressions);
	map_free(&tables->expression_numbers, NULL);
	arena_free(&tables->operations);
	free(tables);
}

/*
 * libdw overlooks a search table that comes after .eh_frame, where gold puts it, and then indexes
 * every entry itself. If it sees no section of that name, it finds both by the program headers.
 */
static Dwarf_CFI *open_eh_frame(const struct elf_file *file)
{
	Elf_Scn *frames = elf_section_named(file->elf, ".eh_frame");
	Elf_Scn *index = elf_section_named(file->elf, ".eh_frame_hdr");
	Dwarf_CFI *cfi = NULL;
	GElf_Shdr header;

	if (elf_ndxscn(index) > elf_ndxscn(frames) && gelf_getshdr(frames, &header) &&
	    header.sh_type != SHT_NOBITS) {
		GElf_Shdr nameless = header;

		nameless.sh_name = 0;
		gelf_update_shdr(frames, &nameless);
		cfi = dwarf_getcfi_elf(file->elf);
		gelf_update_shdr(frames, &header);
	}
	return cfi ? cfi : dwarf_getcfi_elf(file->elf);
}

static struct cfi_tables *tables_of(struct object *object)
{
	if (!object->cfi) {
		object->cfi = NEW(struct cfi_tables);
		object->cfi->eh_frame = open_eh_frame(object->file);
	}
	return object->cfi;
}

/* A linker leaves the entries of discarded functions at address 0, where they can cover code. */
static uint64_t largest_discarded_function(const struct dwarf_handle *handle)
{
	const unsigned char *ident = (const unsigned char *)elf_getident(handle->elf, NULL);
	Elf_Data *data = dwarf_handle_section(handle, ".debug_frame");
	Dwarf_CFI_Entry entry;
	uint64_t largest = 0;

	if (!ident || !data)
		return 0;
	for (Dwarf_Off at = 0; !dwarf_next_cfi(ident, data, false, at, &at, &entry);) {
		if (dwarf_cfi_cie_p(&entry))
			continue;

		unsigned word_size = ident[EI_CLASS] == ELFCLASS32 ? 4 : 8;
		struct cursor fields = cursor_over(entry.fde.start, entry.fde.end - entry.fde.start,
						   ident[EI_DATA] == ELFDATA2MSB);
		uint64_t start = cursor_word(&fields, word_size);
		uint64_t size = cursor_word(&fields, word_size);

		if (!start)
			largest = MAX(largest, size);
	}
	return largest;
}

static void open_debug_frame(struct object *object, struct cfi_tables *tables)
{
	static const char *const names[] = {"frame", NULL};
	const struct elf_file *file = object_file_with(object, "frame");
	struct dwarf_handle *handle = &tables->debug_handle;

	tables->has_sought_debug_frame = true;
	if (file && !object_has_changed(object))
		object_note_problem(object,
				    error_wrap(dwarf_handle_open_sections(file, names, handle),
					       "%s has damaged unwind tables", file->path));
	if (handle->dwarf) {
		tables->debug_frame = dwarf_getcfi(handle->dwarf);
		tables->discarded_size = largest_discarded_function(handle);
	}
}

static Dwarf_Frame *find_row(struct object *object, struct cfi_tables *tables, uint64_t elf_vaddr)
{
	Dwarf_Frame *frame;

	if (tables->eh_frame && !dwarf_cfi_addrframe(tables->eh_frame, elf_vaddr, &frame))
		return frame;
	if (!tables->has_sought_debug_frame)
		open_debug_frame(object, tables);
	if (tables->debug_frame && elf_vaddr >= tables->discarded_size &&
	    !dwarf_cfi_addrframe(tables->debug_frame, elf_vaddr, &frame))
		return frame;
	return NULL;
}

static uint64_t register_number(const struct cfi_row *row, uint64_t column)
{
	if (row->arch->lr == NO_REGISTER && column == (uint64_t)row->return_column)
		return CFI_PC_REGISTER;
	if (row->arch->id == ARCH_AARCH64 && column == A64_VG)
		return CFI_VG_REGISTER;
	return column < REGISTER_COUNT ? column : NO_REGISTER;
}

/* Past the end if no operation starts there. */
static size_t jump_target(const Dwarf_Op *ops, size_t count, const Dwarf_Op *jump)
{
	Dwarf_Word offset = jump->offset + 3 + (int16_t)jump->number;
	size_t index = 0;

	while (index < count && ops[index].offset != offset)
		index++;
	return index;
}

/* Fills in a zeroed operation. */
static void convert_operation(const struct cfi_row *row, const Dwarf_Op *ops, size_t count,
			      size_t index, struct cfi_operation *to)
{
	const Dwarf_Op *op = &ops[index];

	to->atom = op->atom;
	to->operand = op->number;
	if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31) {
		to->atom = DW_OP_bregx;
		to->operand = register_number(row, op->atom - DW_OP_breg0);
		to->second_operand = op->number;
	} else if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx) {
		to->atom = DW_OP_bregx;
		to->operand = register_number(row, op->number);
		to->second_operand = op->atom == DW_OP_bregx ? op->number2 : 0;
	} else if (op->atom == DW_OP_skip || op->atom == DW_OP_bra) {
		to->operand = jump_target(ops, count, op);
	}
}

static struct saved_value keep_expression(struct cfi_tables *tables,
					  const struct cfi_operation *operations, size_t count)
{
	size_t size = count * sizeof(*operations);
	uint64_t hash = hash_bytes(operations, size, 0);
	uint64_t number = map_get(&tables->expression_numbers, hash);
	const struct cfi_expression *kept = number ? &tables->expressions.items[number - 1] : NULL;

	if (!kept || kept->count != count ||
	    memcmp((const void *)kept->operations, (const void *)operations, size) != 0) {
		array_push(&tables->expressions,
			   (struct cfi_expression){
				   arena_copy(&tables->operations, operations, size), count});
		number = tables->expressions.count;
		map_set(&tables->expression_numbers, hash, number);
	}
	return (struct saved_value){.kind = SAVED_BY_EXPRESSION, .offset = number - 1};
}

/* Nearly every expression is the cfa or a register, plus a constant, perhaps dereferenced. */
static bool simplify(const struct cfi_operation *ops, size_t count, struct saved_value *value)
{
	bool in_memory = ops[count - 1].atom == DW_OP_deref;
	int64_t offset = 0;

	count -= in_memory;
	if (count == 2 && ops[0].atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_bregx) {
		ops++; /* libdw puts the cfa under every register's expression */
		count--;
	}
	if (count == 1 && ops[0].atom == DW_OP_bregx && ops[0].operand < REGISTER_COUNT) {
		value->kind = in_memory ? SAVED_AT_REGISTER : SAVED_IN_REGISTER;
		value->base = ops[0].operand;
		offset = ops[0].second_operand;
	} else if (in_memory && ops[0].atom == DW_OP_call_frame_cfa &&
		   (count == 1 || (count == 2 && ops[1].atom == DW_OP_plus_uconst))) {
		value->kind = SAVED_AT_CFA;
		offset = count == 2 ? ops[1].operand : 0;
	} else {
		return false;
	}
	value->offset = offset;
	return value->offset == offset;
}

/* A location says where the value is, unless it ends otherwise. */
static struct saved_value convert(const struct cfi_row *row, const Dwarf_Op *ops, size_t count,
				  bool is_location)
{
	struct cfi_operation operations[MAX_OPERATIONS + 1];
	struct saved_value value = {0};

	if (count && ops[count - 1].atom == DW_OP_stack_value) {
		is_location = false;
		count--;
	}
	if (!count || count > MAX_OPERATIONS)
		return (struct saved_value){.kind = SAVED_UNKNOWN};
	memset(operations, 0, (count + 1) * sizeof(*operations));
	for (size_t i = 0; i < count; i++)
		convert_operation(row, ops, count, i, &operations[i]);
	if (is_location && ops[0].atom != DW_OP_regx)
		operations[count++].atom = DW_OP_deref;
	return simplify(operations, count, &value)
		       ? value
		       : keep_expression(row->tables, operations, count);
}

/* False if the table calls it undefined. */
static bool read_column(const struct cfi_row *row, int column, struct saved_value *value)
{
	Dwarf_Op storage[3], *ops;
	size_t count;

	*value = (struct saved_value){.kind = SAVED_UNCHANGED};
	if (dwarf_frame_register(row->frame, column, storage, &ops, &count))
		value->kind = SAVED_UNKNOWN;
	else if (count)
		*value = convert(row, ops, count, true);
	else if (ops)
		return false;
	return true;
}

static bool is_cfa_itself(const struct cfi_row *row, struct saved_value value)
{
	const struct cfi_expression *expression =
		value.kind == SAVED_BY_EXPRESSION ? &row->tables->expressions.items[value.offset]
						  : NULL;

	return expression && expression->count == 1 &&
	       expression->operations[0].atom == DW_OP_call_frame_cfa;
}

/* Code that saves its arguments, as the loader's does, has no need to save all else. */
static bool saves_result(const struct cfi_row *row, const struct frame_rule *rule)
{
	struct saved_value result;

	for (uint32_t rest = row->arch->preserved; rest; rest &= rest - 1)
		if (rule->registers[__builtin_ctz(rest)].kind != SAVED_AT_CFA)
			return false;
	return read_column(row, 0, &result) && result.kind == SAVED_AT_CFA;
}

static void read_registers(const struct cfi_row *row, struct frame_rule *rule)
{
	const struct arch *arch = row->arch;
	uint32_t wanted = rule->is_signal_frame ? UINT32_MAX : arch->preserved | 1U << arch->sp;

	/* libdw calls registers undefined that it does not know to be preserved, such as rbx. */
	for (int column = 0; column < REGISTER_COUNT; column++) {
		if (wanted & 1U << column)
			read_column(row, column, &rule->registers[column]);
	}
	rule->saves_result = saves_result(row, rule);
	if (is_cfa_itself(row, rule->registers[arch->sp]))
		rule->registers[arch->sp] = (struct saved_value){.kind = SAVED_UNCHANGED};
}

enum cfi_result object_cfi_rule(struct object *object, const struct arch *arch, uint64_t elf_vaddr,
				struct frame_rule *rule)
{
	struct cfi_tables *tables = tables_of(object);
	AUTO_FREE Dwarf_Frame *frame = find_row(object, tables, elf_vaddr);
	struct cfi_row row = {.tables = tables, .arch = arch, .frame = frame};
	Dwarf_Op *ops;
	size_t count;

	*rule = (struct frame_rule){0};
	if (!frame)
		return CFI_ABSENT;
	row.return_column = dwarf_frame_info(frame, NULL, NULL, &rule->is_signal_frame);
	if (row.return_column < 0)
		return CFI_ABSENT;
	if (!read_column(&row, row.return_column, &rule->return_address))
		return CFI_OUTERMOST;
	if (dwarf_frame_cfa(frame, &ops, &count))
		return CFI_ABSENT;
	rule->cfa = convert(&row, ops, count, false);
	if (rule->return_address.kind == SAVED_UNCHANGED) {
		if (row.return_column >= REGISTER_COUNT)
			return CFI_ABSENT;
		rule->return_address =
			(struct saved_value){.kind = SAVED_IN_REGISTER, .base = row.return_column};
	}
	read_registers(&row, rule);
	return rule->cfa.kind == SAVED_UNKNOWN ? CFI_ABSENT : CFI_RULE;
}

struct cfi_expression object_cfi_expression(struct object *object, int32_t index)
{
	const struct cfi_tables *tables = tables_of(object);

	if (index < 0 || (size_t)index >= tables->expressions.count)
		return (struct cfi_expression){0};
	return tables->expressions.items[index];
}

void object_exception_tables(const struct object *object, struct code_site *site)
{
	const struct elf_file *file = object->file;

	/* Linkers put .ARM.extab in the segment of .ARM.exidx. */
	if (file->arch == ARCH_ARM &&
	    object_window(object, elf_file_segment(file, PT_ARM_EXIDX), &site->exidx))
		object_window(object, elf_file_segment_at(file, site->exidx.elf_vaddr, 0),
			      &site->extab);
}

bool object_can_start_process(const struct object *object)
{
	return elf_file_segment(object->file, PT_INTERP) ||
	       !elf_file_dynamic_value(object->file, DT_NEEDED);
}
