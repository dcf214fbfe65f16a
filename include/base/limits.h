/* Limits on input, set well above real use. docs/troubleshooting.md lists them. */
#pragma once

#define LIMIT_EVENTS 256
#define LIMIT_CPUS 8192
#define LIMIT_STACK_DEPTH 65536
#define LIMIT_STACK_COPY 65528 /* the kernel's */
#define LIMIT_STRING (64U << 10)
#define LIMIT_ARGUMENTS 4096
#define LIMIT_MODULE_IMAGE (1U << 20)
#define LIMIT_CHUNK (16U << 20)
#define LIMIT_SECTION_ENTRIES (1U << 20)
#define LIMIT_WARNINGS 1024
#define LIMIT_LIST_IDS (1U << 20)
#define LIMIT_COMPRESSION_WINDOW (128U << 20)
