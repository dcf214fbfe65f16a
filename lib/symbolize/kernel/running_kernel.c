#include "running_kernel.h"

#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "base/text.h"
#include "events/cpu_info.h"
#include "lib/symbolize/lines.h"
#include "object/build_id.h"

#define KALLSYMS "/proc/kallsyms"
#define LIMIT_NOTES (64U << 10)

/* No kernel's own code is longer. */
#define LONGEST_KERNEL_TEXT (64U << 20)

static struct kallsyms *symbols_of(struct running_kernel *kernel)
{
	if (!kernel->symbols) {
		int fd = -1;

		error_free(file_open_regular(KALLSYMS, 0, &fd, NULL));
		kernel->symbols = kallsyms_create(fd);
	}
	return kernel->symbols;
}

static struct identity read_identity(const char *notes_path)
{
	AUTO_BUFFER struct buffer notes = {0};
	struct identity identity = {0};

	error_free(file_read(notes_path, LIMIT_NOTES, &notes));
	build_id_from_notes(cursor_over(notes.bytes, notes.size, HOST_IS_BIG_ENDIAN),
			    &identity.build_id);
	return identity;
}

struct module kernel_describe(struct running_kernel *kernel)
{
	return (struct module){
		.kind = MODULE_KERNEL,
		.arch = kernel_arch(),
		.identity = read_identity("/sys/kernel/notes"),
		.load_address = kallsyms_load_address(symbols_of(kernel)),
		.loaded_at_stext = kallsyms_starts_at_stext(symbols_of(kernel)),
	};
}

/* A line reads "ext4 1007616 1 - Live 0xffffffffc0a00000 (E)". */
static bool parse_module(struct running_kernel *kernel, char *line, struct loaded_module *module)
{
	char *size = strchr(line, ' '), *start = strstr(line, " 0x");

	if (!size || !start || !line_take_hex(&start, &module->start) || !module->start)
		return false;

	AUTO_FREE char *name = must_asprintf("[%.*s]", (int)(size - line), line);

	module->name = string_pool_add(&kernel->names, name);
	module->size = strtoull(size, NULL, 10);
	return true;
}

static void read_modules(struct running_kernel *kernel)
{
	struct line_reader lines = {0};
	AUTO_CLOSE int fd = -1;
	size_t count = 0;
	bool changed = false;

	kernel->modules_are_current = true;
	error_free(file_open_regular("/proc/modules", 0, &fd, NULL));
	for (char *line; fd >= 0 && (line = line_reader_next(&lines, fd));) {
		struct loaded_module module = {0};

		if (!parse_module(kernel, line, &module))
			continue;
		array_extend(&kernel->modules, count + 1);

		struct loaded_module *known = &kernel->modules.items[count++];

		changed |= known->name != module.name || known->start != module.start;
		*known = module;
	}
	kernel->modules.count = count;
	line_reader_free(&lines);
	if (changed)
		kallsyms_destroy(TAKE(kernel->symbols));
}

struct module kernel_describe_module(const struct loaded_module *loaded)
{
	AUTO_FREE char *notes = must_asprintf("/sys/module/%.*s/notes/.note.gnu.build-id",
					      (int)strlen(loaded->name) - 2, loaded->name + 1);

	return (struct module){
		.kind = MODULE_KERNEL_MODULE,
		.arch = kernel_arch(),
		.path = loaded->name,
		.identity = read_identity(notes),
		.load_address = loaded->start,
	};
}

struct loaded_module *kernel_module_at(struct running_kernel *kernel, uint64_t runtime_addr)
{
	struct loaded_module *found = NULL;

	if (!kernel->modules_are_current)
		read_modules(kernel);
	/* A size includes the module's data, which may lie elsewhere, so the nearest start wins. */
	array_for_each(module, &kernel->modules)
		if (runtime_addr - module->start < module->size &&
		    (!found || module->start > found->start))
			found = module;
	return found;
}

static const struct loaded_module *module_named(struct running_kernel *kernel, const char *name)
{
	if (!kernel->modules_are_current)
		read_modules(kernel);
	array_for_each(module, &kernel->modules)
		if (names_match(module->name, name))
			return module;
	return NULL;
}

bool kernel_is_running(struct running_kernel *kernel, const struct module *module,
		       const char *release)
{
	struct module running = kernel_describe(kernel);
	struct utsname system;

	if (module->kind == MODULE_KERNEL_MODULE) {
		const struct loaded_module *loaded = module_named(kernel, module->name);

		if (!loaded)
			return false;
		running = kernel_describe_module(loaded);
	} else if (!module->load_address || !running.load_address ||
		   module->loaded_at_stext != running.loaded_at_stext) {
		return false;
	}
	if (module->identity.build_id.size && running.identity.build_id.size)
		return build_id_equal(&module->identity.build_id, &running.identity.build_id);
	return module->load_address == running.load_address && !uname(&system) &&
	       !text_compare(release, system.release);
}

static bool find_in_module(struct running_kernel *kernel, const char *name, uint64_t offset,
			   struct symbol *found)
{
	const struct loaded_module *loaded = module_named(kernel, name);

	if (!loaded || offset >= loaded->size ||
	    !kallsyms_find(symbols_of(kernel), loaded->start + offset, loaded->name, found) ||
	    found->address < loaded->start)
		return false;
	found->address -= loaded->start;
	found->size = MIN(found->size, loaded->size - found->address);
	return true;
}

bool kernel_is_beyond_image(struct running_kernel *kernel, uint64_t runtime_addr)
{
	uint64_t start = kallsyms_load_address(symbols_of(kernel));

	return start && runtime_addr - start >= LONGEST_KERNEL_TEXT;
}

static bool take_listed_name(struct running_kernel *kernel, struct bpf_function *function)
{
	struct symbol listed;

	if (!kallsyms_find(symbols_of(kernel), function->start, NULL, &listed) ||
	    listed.address != function->start ||
	    strncmp(listed.name, function->name, BPF_TAGGED_LENGTH) != 0)
		return false;
	free(function->name);
	function->name = must_strdup(listed.name);
	return true;
}

const struct bpf_function *kernel_bpf_function(struct running_kernel *kernel, uint64_t runtime_addr,
					       uint64_t time)
{
	struct bpf_function *function = bpf_programs_find(&kernel->programs, runtime_addr, time);

	if (!function || !function->name_may_be_cut)
		return function;
	function->name_may_be_cut = false;
	if (!take_listed_name(kernel, function)) {
		kallsyms_destroy(TAKE(kernel->symbols));
		take_listed_name(kernel, function);
	}
	return function;
}

bool kernel_find_function(struct running_kernel *kernel, const struct module *module,
			  uint64_t address, struct symbol *found)
{
	if (module->kind == MODULE_KERNEL_MODULE)
		return find_in_module(kernel, module->name, address, found);

	uint64_t start = kallsyms_load_address(symbols_of(kernel));
	uint64_t slide = start - module->load_address;

	/* What lies outside the kernel's image was elsewhere in another boot. */
	if (!start || (slide && address - module->load_address >= LONGEST_KERNEL_TEXT) ||
	    !kallsyms_find(symbols_of(kernel), address + slide, NULL, found) ||
	    (found->size_is_guess && text_starts_with(found->name, BPF_NAME_PREFIX)))
		return false;
	found->address -= slide;
	return true;
}

char *kernel_explain_hidden(struct running_kernel *kernel)
{
	if (kallsyms_load_address(symbols_of(kernel)))
		return NULL;
	if (access(KALLSYMS, F_OK))
		return must_asprintf(
			"this kernel has no " KALLSYMS "; build it with CONFIG_KALLSYMS%s",
			kernel_arch() == ARCH_ARM ? ", or report with -k VMLINUX" : "");

	AUTO_FREE char *level = file_read_text("/proc/sys/kernel/kptr_restrict");

	if (level && !strcmp(level, "2"))
		return must_strdup(KALLSYMS
				   " hides its addresses (kernel.kptr_restrict is 2); run "
				   "`sudo sysctl kernel.kptr_restrict=0` and record again");
	return must_asprintf(KALLSYMS
			     " hides its addresses from this user (kernel.kptr_restrict "
			     "is %s); record as root or with CAP_SYSLOG, or run `sudo sysctl "
			     "kernel.kptr_restrict=0 kernel.perf_event_paranoid=1`",
			     level ? level : "unknown");
}

void kernel_free(struct running_kernel *kernel)
{
	kallsyms_destroy(kernel->symbols);
	array_free(&kernel->modules);
	bpf_programs_free(&kernel->programs);
	string_pool_free(&kernel->names);
}
