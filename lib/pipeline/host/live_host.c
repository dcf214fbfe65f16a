#include <errno.h>
#include <inttypes.h>

#include "arch/arch.h"
#include "arguments.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/procfs.h"
#include "base/text.h"
#include "image.h"
#include "machine/machine.h"
#include "pipeline/hosts.h"

struct live_host {
	struct host host;
	struct recording *recording;
	struct object_store *store;
	struct live_host_options options;
	struct map versions;  /* by module: version_of() when its file was last checked */
	struct map arguments; /* by the address of an exec record that waits for its turn */
};

static struct live_host *as_live(struct host *host)
{
	return (struct live_host *)host;
}

/* A file copied over in place keeps its inode, so only its time shows that it is another. */
static bool was_rewritten_since(const struct live_host *live, const struct record *record)
{
	struct stat status;

	if (!record->time || !live->options.clock_offset || record->mapping.build_id.size ||
	    stat(record->mapping.path, &status) || status.st_ino != record->mapping.inode)
		return false;

	uint64_t modified = status.st_mtim.tv_sec * NS_PER_S + status.st_mtim.tv_nsec;

	/* A time in the future comes from another machine's clock, and proves nothing. */
	return modified > record->time + live->options.clock_offset &&
	       modified <= clock_ns(CLOCK_REALTIME);
}

static struct error *open_file(const struct live_host *live, const struct record *record,
			       struct object **object)
{
	struct error *error = object_open_mapped(record->pid, &record->mapping, object);

	/* The identity comes first: any rewrite after that is noticed by object_has_changed(). */
	if (!error)
		object_identity(*object);
	if (!was_rewritten_since(live, record))
		return error;
	error_free(error);
	object_destroy(TAKE(*object));
	return error_errno(ESTALE, "%s was rewritten before it could be read",
			   record->mapping.path);
}

static uint32_t add_file(struct host *host, const struct record *record, struct module *module)
{
	struct live_host *live = as_live(host);
	struct object *object = NULL;
	struct error *error = open_file(live, record, &object);
	uint64_t bias;

	if (!error) {
		module->arch = object_arch(object);
		module->identity = *object_identity(object);
		if (object_load_bias(object, &record->mapping, &bias))
			module->load_address = bias;

		uint32_t id = recording_add_module(live->recording, module);

		object_store_adopt(live->store, id, object);
		return id;
	}
	module->has_file_offsets = true;
	module->unread_because = error->message;
	module->was_replaced = error->code == ESTALE || error->code == ENOENT;

	/* A JIT that keeps writing and executing apart maps shared memory twice. */
	uint32_t id = text_starts_with(module->path, "/memfd:")
			      ? HOST_NOT_A_FILE
			      : recording_add_module(live->recording, module);

	error_free(error);
	return id;
}

/* As this process sees it: the one that the file was opened through may have gone. Or 0. */
static uint64_t version_of(const struct record *record)
{
	AUTO_FREE char *inside =
		must_asprintf("/proc/%" PRIu32 "/root%s", record->pid, record->mapping.path);
	struct stat status;

	if ((stat(inside, &status) && stat(record->mapping.path, &status)) ||
	    (uint32_t)status.st_ino != (uint32_t)record->mapping.inode)
		return 0;
	return file_version(&status);
}

static bool is_another_file(struct host *host, const struct record *record, uint32_t module)
{
	const struct raw_mapping *mapping = &record->mapping;
	struct live_host *live = as_live(host);

	/* Without an inode or a build ID, the same path can be another file each time. */
	if (!mapping->inode && !mapping->build_id.size)
		return true;
	if (module == HOST_NOT_A_FILE)
		return false;
	/* One process may have been gone too soon, and the next may give access. */
	if (recording_module(live->recording, module)->has_file_offsets)
		return true;

	struct object *object = object_store_get(live->store, module);
	/* Without a build ID, only hashing all its code shows that a file is the same. */
	uint64_t version = mapping->build_id.size ? 0 : version_of(record);

	if (object && version && version == map_get(&live->versions, module))
		return false;
	if (!object || object_has_changed(object))
		return true;
	map_set(&live->versions, module, version);
	return false;
}

static uint32_t locate_kernel(struct host *host, const struct address_space *mapped,
			      uint64_t runtime_addr, enum location_kind kind, uint64_t time)
{
	struct live_host *live = as_live(host);
	uint64_t address;
	uint32_t module = namer_kernel_module(live->options.namer, runtime_addr, time, &address);

	(void)mapped;
	/*
	 * A 32-bit ARM kernel that is sampled in a prologue takes data for its callers. Elsewhere
	 * the names can wait, and so do not hold up the first reads.
	 */
	if (kind == LOCATION_RETURN && array_last(&live->recording->runs)->arch == ARCH_ARM &&
	    !namer_may_be_kernel_code(live->options.namer, module, address - 1))
		return 0;
	return recording_add_location(live->recording, module, address, kind);
}

static const char *name_kernel_code(struct host *host, uint32_t location)
{
	return namer_kernel_function(as_live(host)->options.namer, location);
}

/* An overflow in user code can be delivered just after the kernel was entered. */
static void undo_skid(const struct recording *recording, struct record *record)
{
	enum arch_id kernel = array_last(&recording->runs)->arch;
	struct raw_sample *sample = &record->sample;
	const struct arch *arch = arch_of_process(kernel, sample->registers.word_size);
	struct registers registers;

	if (record->event >= recording->events.count ||
	    recording->events.items[record->event].scope != SCOPE_USER || !arch ||
	    !arch->read_registers(&sample->registers, kernel, &registers))
		return;
	sample->in_kernel = false;
	sample->ip = registers.pc;
}

static void receive(struct host *host, struct machine *machine, struct record *record)
{
	struct live_host *live = as_live(host);

	if (record->type == RECORD_SAMPLE)
		record->sample.time =
			live->options.clock_offset ? record->time : clock_ns(CLOCK_MONOTONIC);
	if (record->type == RECORD_SAMPLE && record->sample.in_kernel)
		undo_skid(live->recording, record);
	else if (record->type == RECORD_MAPPING)
		machine_prepare(machine, record);
	else if (record->type == RECORD_COMM && record->comm.is_exec &&
		 live->options.reads_arguments)
		map_set_pointer(&live->arguments, (uintptr_t)record,
				arguments_read(record->pid, record->comm.name));
}

static char *read_arguments(struct host *host, const struct record *exec)
{
	struct live_host *live = as_live(host);
	char *arguments = map_get_pointer(&live->arguments, (uintptr_t)exec);

	map_set(&live->arguments, (uintptr_t)exec, 0);
	/* The kernel reports an exec a moment before it shows the new arguments. */
	if (!arguments && live->options.reads_arguments)
		arguments = arguments_read(exec->pid, exec->comm.name);
	return arguments;
}

/* A JIT's map must be found while its process lives, since it may be inside a container. */
static void notice_jit(struct host *host, uint32_t module, const struct raw_mapping *dump)
{
	namer_watch_jit(as_live(host)->options.namer, module, dump);
}

static void destroy(struct host *host)
{
	map_free(&as_live(host)->versions, NULL);
	map_free(&as_live(host)->arguments, free);
	free(host);
}

struct host *live_host_create(struct recording *recording, struct object_store *store,
			      const struct live_host_options *options)
{
	struct live_host *live = NEW(struct live_host);

	*live = (struct live_host){.host = {.add_file = add_file,
					    .locate_kernel = locate_kernel,
					    .destroy = destroy,
					    .name_kernel_code = name_kernel_code,
					    .is_another_file = is_another_file,
					    .receive = receive,
					    .read_image = image_capture,
					    .read_maps = process_maps_read,
					    .read_memory = read_process_memory,
					    .read_arguments = read_arguments,
					    .notice_jit = notice_jit},
				   .recording = recording,
				   .store = store,
				   .options = *options};
	return &live->host;
}
