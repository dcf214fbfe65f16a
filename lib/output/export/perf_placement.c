#include "perf_placement.h"

#include "machine/address_space.h"
#include "object/file_offset.h"

#define PAGE UINT64_C(4096)
#define FIRST_FREE_ADDRESS UINT64_C(0x10000000)
#define MAX_KERNEL_TEXT (UINT64_C(256) << 20)

/* Beyond any file, so that a reader shows the module but cannot give its code a wrong name. */
#define UNKNOWN_FILE_OFFSET (UINT64_C(1) << 40)

/* Addresses are those of the module's locations. */
struct placed_module {
	const struct module *module; /* NULL if it holds no code that ran */
	struct object *object;
	const char *path;
	uint64_t low, high;
	uint64_t shift; /* to a run-time address */
};

struct perf_placement {
	struct recording *recording;
	ARRAY(struct placed_module) modules;
	uint32_t kernel; /* perf knows only one; those of other runs become kernel modules */
};

static uint64_t page_start(uint64_t address)
{
	return address & ~(PAGE - 1);
}

/* Its locations are run-time addresses that mean nothing anywhere else. */
static bool is_pinned_by_page(const struct module *module)
{
	return module->kind == MODULE_UNKNOWN || module->kind == MODULE_JIT ||
	       module->kind == MODULE_VECTORS || module->kind == MODULE_MEMORY ||
	       module->kind == MODULE_SCRIPT;
}

static bool find_segment(const struct placed_module *placed, uint64_t address,
			 struct loaded_segment *segment)
{
	if (!placed->object || !object_find_segment(placed->object, address, segment))
		return false;

	uint64_t slack = MIN(segment->elf_vaddr % PAGE, segment->file_offset);

	segment->elf_vaddr -= slack;
	segment->file_offset -= slack;
	segment->size = page_start(segment->size + slack + PAGE - 1);
	return true;
}

/* The place where it was found lets the reader go without a sysroot of its own. */
static const char *file_path(struct recording *recording, const struct module *module,
			     const struct object *object)
{
	if (!object || strcmp(object_path(object), module->path) == 0)
		return module->path;

	AUTO_FREE char *resolved = realpath(object_path(object), NULL);

	return resolved ? recording_string(recording, resolved) : module->path;
}

static void open_module(struct perf_placement *placement, struct object_store *store, uint32_t id)
{
	struct recording *recording = placement->recording;
	const struct module *module = recording_module(recording, id);
	struct placed_module *placed = &placement->modules.items[id];

	*placed = (struct placed_module){.module = module, .path = module->name, .low = UINT64_MAX};
	if ((module->kind == MODULE_FILE && !module->has_file_offsets) ||
	    module->kind == MODULE_VDSO)
		placed->object = object_store_get(store, id);
	if (module->kind == MODULE_FILE)
		placed->path = file_path(recording, module, placed->object);
	if (module->kind == MODULE_FILE && !module->has_file_offsets && !placed->object)
		WARN(&recording->warnings, export_lacks_file, FIGURE(path, module->path));
	if (module->kind == MODULE_JIT)
		placed->path = "//anon";
	if (module->kind == MODULE_KERNEL_MODULE || module->kind == MODULE_SIGPAGE)
		placed->low = 0;
	if (module->kind == MODULE_KERNEL && !placement->kernel) {
		placement->kernel = id;
		placed->path = module->loaded_at_stext ? PERF_KERNEL_NAME "_stext"
						       : PERF_KERNEL_NAME "_text";
	} else if (module->kind == MODULE_KERNEL) {
		placed->path = "[other-kernel]";
	}
	if (module->kind == MODULE_KERNEL && module->load_address)
		placed->low = module->load_address;
}

static void cover(struct placed_module *placed, uint64_t address)
{
	const struct module *module = placed->module;
	struct loaded_segment range = {page_start(address), PAGE, 0};

	/* Trampolines and BPF programs lie among the kernel's modules, which it must not cover. */
	if (module->kind == MODULE_KERNEL && module->load_address &&
	    address - module->load_address >= MAX_KERNEL_TEXT)
		return;
	find_segment(placed, address, &range);
	placed->low = MIN(placed->low, range.elf_vaddr);
	placed->high = MAX(placed->high, range.elf_vaddr + range.size);
}

static void reserve(struct address_space *taken, uint64_t start, uint64_t end)
{
	if (start < end)
		address_space_map(taken, &(struct mapping){.start = start, .end = end});
}

static uint64_t first_gap(const struct address_space *taken, uint64_t start, uint64_t size)
{
	array_for_each(range, taken) {
		if (range->end > start && range->start < start + size)
			start = page_start(range->end + PAGE - 1);
	}
	return start;
}

static bool has_fixed_addresses(const struct perf_placement *placement,
				const struct placed_module *placed)
{
	return placed == &placement->modules.items[placement->kernel] ||
	       (placed->object && object_is_position_dependent(placed->object));
}

static void place_movable(struct placed_module *placed, struct address_space *taken)
{
	const struct module *module = placed->module;
	uint64_t wanted = placed->low + (module->kind == MODULE_KERNEL ? 0 : module->load_address);
	uint64_t size = placed->high - placed->low;
	uint64_t start = first_gap(taken, wanted ? wanted : FIRST_FREE_ADDRESS, size);

	placed->shift = start - placed->low;
	reserve(taken, start, start + size);
}

/* Fixed programs may overlap, since no process runs two at once. */
static void place_modules(struct perf_placement *placement, struct address_space *taken)
{
	array_for_each(placed, &placement->modules) {
		if (has_fixed_addresses(placement, placed))
			reserve(taken, placed->low, placed->high);
	}
	array_for_each(placed, &placement->modules) {
		if (placed->low < placed->high && !has_fixed_addresses(placement, placed))
			place_movable(placed, taken);
	}
}

struct perf_placement *perf_placement_create(struct recording *recording,
					     struct object_store *store)
{
	struct perf_placement *placement = NEW(struct perf_placement);
	struct address_space taken = {0};

	placement->recording = recording;
	array_extend(&placement->modules, recording->modules.count);
	for (uint32_t id = 0; id < recording->locations.count; id++) {
		const struct location *location = recording_location(recording, id);
		struct placed_module *placed = &placement->modules.items[location->module];
		uint64_t address = location_lookup_address(location);

		if (location->kind == LOCATION_DATA)
			continue;
		if (!placed->module)
			open_module(placement, store, location->module);
		if (is_pinned_by_page(placed->module))
			reserve(&taken, page_start(address), page_start(address) + PAGE);
		else
			cover(placed, address);
	}
	place_modules(placement, &taken);
	address_space_free(&taken);
	return placement;
}

void perf_placement_destroy(struct perf_placement *placement)
{
	array_free(&placement->modules);
	free(placement);
}

uint64_t perf_placement_address(const struct perf_placement *placement,
				const struct location *location)
{
	return location->address + placement->modules.items[location->module].shift;
}

static bool find_range(const struct placed_module *placed, uint64_t address,
		       struct loaded_segment *range)
{
	const struct module *module = placed->module;

	if (!module || module->kind == MODULE_UNKNOWN)
		return false;
	if (is_pinned_by_page(module)) {
		*range = (struct loaded_segment){page_start(address), PAGE, 0};
		return true;
	}
	if (placed->object)
		return find_segment(placed, address, range);
	*range = (struct loaded_segment){placed->low, placed->high - placed->low, placed->low};
	if (module->kind == MODULE_FILE && !module->has_file_offsets)
		range->file_offset += UNKNOWN_FILE_OFFSET;
	if (module->kind == MODULE_KERNEL)
		range->file_offset = module->load_address;
	return placed->low <= address && address < placed->high;
}

bool perf_placement_mapping(const struct perf_placement *placement, const struct location *location,
			    struct raw_mapping *mapping)
{
	const struct placed_module *placed = &placement->modules.items[location->module];
	struct loaded_segment range;

	if (!find_range(placed, location_lookup_address(location), &range))
		return false;
	*mapping = (struct raw_mapping){
		.start = range.elf_vaddr + placed->shift,
		.size = range.size,
		.file_offset = range.file_offset,
		.path = placed->path,
		.executable = true,
		.in_kernel = module_is_kernel(placed->module),
		.build_id = placed->module->identity.build_id,
	};
	return mapping->start < mapping->start + mapping->size;
}

void perf_placement_list_files(const struct perf_placement *placement, struct perf_summary *summary)
{
	array_for_each(placed, &placement->modules) {
		if (placed->module && placed->module->identity.build_id.size)
			array_push(&summary->files,
				   (struct perf_listed_file){
					   .path = placed->path,
					   .build_id = placed->module->identity.build_id,
					   .in_kernel = module_is_kernel(placed->module),
				   });
	}
}
