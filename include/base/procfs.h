/* Small facts from /proc and /sys. */
#pragma once

#include "base/parse.h"

/* /proc/sys/kernel/NAME, or `fallback`. */
long kernel_setting(const char *name, long fallback);

/* /sys/devices/system/cpu/KIND; without that file, what the C library knows. */
void read_cpu_list(const char *kind, struct id_list *cpus);

/* Appends the entries of a folder that are numbers. */
void read_numbered_entries(const char *folder, struct id_list *ids);

void read_threads(uint32_t pid, struct id_list *tids);

/* Appends a folder's entries but the hidden ones, sorted. */
void read_entries(const char *folder, struct arena *arena, struct string_list *names);

/* The number after "KEY:" in /proc/TID/status, or -1. */
long read_task_status(uint32_t tid, const char *key);

/* NULL if the thread is gone. The caller frees it. */
char *read_thread_name(uint32_t pid, uint32_t tid);

/* Copies from a live process, as far as its pages can be read. Returns how many bytes that was. */
size_t read_process_memory(uint32_t pid, uint64_t address, void *bytes, size_t size);

/* The value of the first line "KEY : VALUE", up to the end of the text, or NULL. */
const char *find_field(const char *text, const char *key);
