#include "process.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define STACK_COPY_SIZE 32768

static void check(struct error *error)
{
	if (error)
		errx(2, "%s", error->message);
}

static enum module_kind kind_of(const char *path)
{
	if (path[0] == '/')
		return MODULE_FILE;
	if (!strcmp(path, "[vdso]"))
		return MODULE_VDSO;
	if (!strcmp(path, "[vectors]"))
		return MODULE_VECTORS;
	return strcmp(path, "[sigpage]") ? MODULE_UNKNOWN : MODULE_SIGPAGE;
}

static void add_mapping(struct process *process, const struct raw_mapping *raw)
{
	struct module module = {
		.kind = kind_of(raw->path), .arch = process->target->arch, .path = raw->path};
	struct mapping mapping = {.start = raw->start,
				  .end = raw->start + raw->size,
				  .bias = module.kind == MODULE_VECTORS ? 0 : raw->start,
				  .executable = true};
	AUTO_FREE uint8_t *image = NULL;
	struct object *object = NULL;

	if (module.kind == MODULE_UNKNOWN)
		return;
	if (module.kind == MODULE_FILE) {
		check(object_open(raw->path, &object));
		module.identity = *object_identity(object);
		if (!object_load_bias(object, raw, &mapping.bias))
			errx(2, "%s: no segment fits its mapping", raw->path);
	} else {
		module.image = image = must_malloc(raw->size);
		module.image_size = target_read(process->target, raw->start, image, raw->size);
	}
	mapping.module = recording_add_module(process->recording, &module);
	if (object)
		object_store_adopt(process->store, mapping.module, object);
	address_space_map(&process->space, &mapping);
}

/* "START-END r-xp OFFSET DEVICE INODE PATH" */
static void read_maps_line(struct process *process, char *line, const char *program)
{
	struct raw_mapping raw = {.executable = true};
	char *at;

	line[strcspn(line, "\n")] = '\0';
	raw.start = strtoull(line, &at, 16);
	raw.size = strtoull(at + 1, &at, 16) - raw.start;
	raw.file_offset = strtoull(at + 5, NULL, 16);
	raw.path = strpbrk(at, "/[");
	if (at[3] != 'x' || !raw.path || address_space_find(&process->space, raw.start))
		return;
	add_mapping(process, &raw);
	if (!strcmp(raw.path, program))
		process->program = address_space_find(&process->space, raw.start)->module;
}

static void read_maps(struct process *process)
{
	AUTO_FREE char *maps = must_asprintf("/proc/%d/maps", process->target->pid);
	AUTO_FREE char *link = must_asprintf("/proc/%d/exe", process->target->pid);
	AUTO_FREE char *program = realpath(link, NULL);
	AUTO_FREE char *line = NULL;
	FILE *file = fopen(maps, "re");
	size_t capacity = 0;

	if (!file || !program)
		err(2, "%s", maps);
	while (getline(&line, &capacity, file) > 0)
		read_maps_line(process, line, program);
	fclose(file);
}

void process_open(struct process *process, const struct target *target, enum call_graph call_graph,
		  const char *twin)
{
	struct run run = {.arch = target->arch == ARCH_X86 ? ARCH_X86_64 : target->arch,
			  .call_graph = call_graph};

	*process = (struct process){.target = target, .recording = recording_create()};
	process->store = object_store_create(process->recording, &process->paths);
	process->unwinder = unwinder_create(process->recording, process->store, &run);
	if (twin)
		check(object_open(twin, &process->twin));
	read_maps(process);
}

void process_close(struct process *process)
{
	if (process->twin)
		object_destroy(process->twin);
	if (process->runtime.release)
		process->runtime.release(process->runtime.context);
	array_free(&process->frames);
	address_space_free(&process->space);
	unwinder_destroy(process->unwinder);
	object_store_destroy(process->store);
	recording_destroy(process->recording);
}

static size_t read_memory(void *process, uint64_t address, void *bytes, size_t size)
{
	return target_read(((const struct process *)process)->target, address, bytes, size);
}

enum stack_end process_unwind(struct process *process)
{
	const struct target *target = process->target;
	uint8_t stack[STACK_COPY_SIZE];
	uint64_t values[MAX_RAW_REGISTERS];
	/* Copying is much of a step's cost in a guest, and no frame lies above the arguments. */
	size_t wanted = MIN(sizeof(stack), target->first_sp + 256 - target->now.sp);
	struct raw_sample sample = {
		.ip = target->now.pc,
		.registers = target_registers(target, values),
		.stack = {stack, target_read(target, target->now.sp, stack, wanted), sizeof(stack)},
	};
	AUTO_BUFFER struct buffer notes = {0};

	if (process->runtime.copy)
		process->runtime.copy(
			process->runtime.context,
			&(struct record){.tid = target->pid, .sample = sample},
			&(struct target_memory){.read = read_memory, .context = process}, &notes);
	sample.runtime_notes = (struct payload){notes.bytes, notes.size};
	return unwinder_walk(process->unwinder, &process->space, &sample, &process->frames);
}

struct frame process_locate(struct process *process, uint64_t runtime_addr)
{
	if (!address_space_find(&process->space, runtime_addr))
		read_maps(process);

	const struct mapping *mapping = address_space_find(&process->space, runtime_addr);

	if (!mapping)
		return (struct frame){.address = runtime_addr};
	return (struct frame){.address = runtime_addr - mapping->bias, .module = mapping->module};
}

const struct symbol *process_function(const struct process *process, struct frame frame)
{
	struct object *object = process->twin && frame.module == process->program
					? process->twin
					: object_store_get(process->store, frame.module);

	return object ? object_find_function(object, frame.address - frame.is_return) : NULL;
}

void process_print_frame(const struct process *process, struct frame frame)
{
	const struct symbol *function = process_function(process, frame);

	printf("%s:%#" PRIx64, recording_module(process->recording, frame.module)->name,
	       frame.address);
	if (function && function->name)
		printf(" (%s+%#" PRIx64 ")", function->name, frame.address - function->address);
}
