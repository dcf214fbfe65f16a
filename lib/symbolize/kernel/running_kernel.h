/* The running kernel: its identity, its modules and its functions. Reads /proc on first use. */
#pragma once

#include "bpf_programs.h"
#include "kallsyms.h"
#include "model/recording.h"

struct loaded_module {
	const char *name; /* "[ext4]" */
	uint64_t start, size;
	uint32_t id; /* for the user to note its id in a recording; 0 after each reading */
};

/* Zeroed is unread. */
struct running_kernel {
	struct kallsyms *symbols;
	ARRAY(struct loaded_module) modules;
	bool modules_are_current; /* clear it to have modules that were loaded since noticed */
	struct bpf_programs programs;
	struct string_pool names;
};

/* The module of the kernel proper. Its load address is 0 if addresses are hidden. */
struct module kernel_describe(struct running_kernel *kernel);

/* NULL if the address is in no loadable module. Valid until the list is read again. */
struct loaded_module *kernel_module_at(struct running_kernel *kernel, uint64_t runtime_addr);

struct module kernel_describe_module(const struct loaded_module *loaded);

/* Whether the address is too far from the kernel's start to be in its own code. */
bool kernel_is_beyond_image(struct running_kernel *kernel, uint64_t runtime_addr);

/* As bpf_programs_find(), with the whole name. */
const struct bpf_function *kernel_bpf_function(struct running_kernel *kernel, uint64_t runtime_addr,
					       uint64_t time);

/* Whether a recorded module of the kernel, perhaps of an earlier boot, is running now. */
bool kernel_is_running(struct running_kernel *kernel, const struct module *module,
		       const char *release);

/* For a module that is running, but not for BPF programs. The addresses are as in its locations. */
bool kernel_find_function(struct running_kernel *kernel, const struct module *module,
			  uint64_t address, struct symbol *found);

/* Whether it is known where the kernel lay, without which its image is of no use. */
static inline bool kernel_is_placed(const struct module *module)
{
	return module->load_address || module->arch == ARCH_ARM;
}

/* Why there are no names, and the remedy, for the caller to free. NULL if there are names. */
char *kernel_explain_hidden(struct running_kernel *kernel);

void kernel_free(struct running_kernel *kernel);
