#include "base/text.h"
#include "machine/address_space.h"
#include "pipeline/hosts.h"

struct recorded_host {
	struct host host;
	struct recording *recording;
	struct object_store *store;
	struct namer *namer; /* NULL until needed */
};

static uint32_t add_file(struct host *host, const struct record *record, struct module *module)
{
	struct recorded_host *recorded = (struct recorded_host *)host;
	uint32_t id = recording_add_module(recorded->recording, module);

	(void)record;
	if (object_store_get(recorded->store, id))
		return id;
	if (text_starts_with(module->path, "/memfd:"))
		return HOST_NOT_A_FILE;
	module->has_file_offsets = true;
	return recording_add_module(recorded->recording, module);
}

static uint32_t locate_kernel(struct host *host, const struct address_space *mapped,
			      uint64_t runtime_addr, enum location_kind kind, uint64_t time)
{
	const struct mapping *mapping = address_space_find(mapped, runtime_addr);

	(void)time;
	return recording_add_location(((struct recorded_host *)host)->recording,
				      mapping ? mapping->module : 0,
				      runtime_addr - (mapping ? mapping->bias : 0), kind);
}

static const char *name_kernel_code(struct host *host, uint32_t location)
{
	struct recorded_host *recorded = (struct recorded_host *)host;

	if (!recorded->namer)
		recorded->namer = namer_create_for_reader(recorded->recording, recorded->store);
	return namer_kernel_function(recorded->namer, location);
}

static void destroy(struct host *host)
{
	namer_destroy(((struct recorded_host *)host)->namer);
	free(host);
}

struct host *recorded_host_create(struct recording *recording, struct object_store *store)
{
	struct recorded_host *recorded = NEW(struct recorded_host);

	*recorded = (struct recorded_host){.host = {.add_file = add_file,
						    .locate_kernel = locate_kernel,
						    .name_kernel_code = name_kernel_code,
						    .destroy = destroy},
					   .recording = recording,
					   .store = store};
	return &recorded->host;
}
