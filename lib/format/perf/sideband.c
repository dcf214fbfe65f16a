#include "sideband.h"

#include <string.h>

static void read_file_identity(uint16_t misc, struct cursor *body, struct raw_mapping *mapping)
{
	if (misc & ABI_MISC_MMAP_BUILD_ID) {
		const uint8_t *field = cursor_take(body, 4 + ABI_BUILD_ID_SIZE);

		if (field && field[0] <= ABI_BUILD_ID_SIZE) {
			mapping->build_id.size = field[0];
			memcpy(mapping->build_id.bytes, field + 4, field[0]);
		}
	} else {
		mapping->device_major = cursor_u32(body);
		mapping->device_minor = cursor_u32(body);
		mapping->inode = cursor_u64(body);
		mapping->inode_generation = cursor_u64(body);
	}
}

bool perf_decode_mapping(const struct perf_event_header *header, struct cursor *body,
			 struct record *record, uint32_t *protection)
{
	struct raw_mapping *mapping = &record->mapping;
	unsigned mode = header->misc & PERF_RECORD_MISC_CPUMODE_MASK;

	record->type = RECORD_MAPPING;
	record->pid = cursor_u32(body);
	record->tid = cursor_u32(body);
	mapping->start = cursor_u64(body);
	mapping->size = cursor_u64(body);
	mapping->file_offset = cursor_u64(body);
	if (header->type == PERF_RECORD_MMAP2) {
		read_file_identity(header->misc, body, mapping);
		*protection = cursor_u32(body);
		cursor_u32(body); /* flags */
	}
	mapping->path = cursor_string(body);
	mapping->executable = !(header->misc & PERF_RECORD_MISC_MMAP_DATA);
	mapping->in_kernel = mode == PERF_RECORD_MISC_KERNEL;
	body->failed |= !mapping->path;
	return mode <= PERF_RECORD_MISC_USER;
}

bool perf_decode_kernel_symbol(struct cursor *body, struct record *record)
{
	struct raw_mapping *mapping = &record->mapping;

	record->type = RECORD_MAPPING;
	mapping->start = cursor_u64(body);
	mapping->size = cursor_u32(body);

	bool is_bpf = cursor_u16(body) == ABI_KSYMBOL_BPF;

	mapping->path = cursor_u16(body) & ABI_KSYMBOL_UNREGISTER ? "" : cursor_string(body);
	mapping->executable = mapping->in_kernel = true;
	body->failed |= !mapping->path;
	return is_bpf;
}

bool perf_decode_comm(uint16_t misc, struct cursor *body, struct record *record)
{
	record->type = RECORD_COMM;
	record->pid = cursor_u32(body);
	record->tid = cursor_u32(body);
	record->comm.name = cursor_string(body);
	record->comm.is_exec = misc & ABI_MISC_COMM_EXEC;
	body->failed |= !record->comm.name;
	return true;
}

bool perf_decode_task(const struct perf_event_header *header, struct cursor *body,
		      struct record *record)
{
	record->type = header->type == PERF_RECORD_FORK ? RECORD_FORK : RECORD_EXIT;
	record->pid = cursor_u32(body);
	record->fork.parent_pid = cursor_u32(body);
	record->tid = cursor_u32(body);
	record->fork.parent_tid = cursor_u32(body);
	cursor_u64(body); /* the time, which counts only if every record has one */
	/* A process that was already running shares nothing with its parent any more. */
	return record->pid != record->tid || !(header->misc & ABI_MISC_FORK_SYNTHESIZED);
}
