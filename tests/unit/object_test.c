/* The test program is its own ELF file. */
// host only: qemu-user does not resume from the SIGBUS of a truncated file
#include "object/object.h"

#include <errno.h>
#include <link.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>

#include "base/array.h"
#include "base/file.h"
#include "lib/object/elf/library_memory.h"
#include "lib/object/state.h"
#include "lib/symbolize/demangle.h"
#include "support/memory_file.h"
#include "support/unit.h"

int main(void);

struct copy {
	int fd;
	char path[32];
	struct object *object;
};

static int note_bias(struct dl_phdr_info *info, size_t size, void *bias)
{
	(void)size;
	*(uintptr_t *)bias = info->dlpi_addr;
	return 1;
}

static uint64_t address_of_main(void)
{
	uintptr_t bias = 0;

	dl_iterate_phdr(note_bias, &bias);
	return ((uintptr_t)main - bias) & ~(uintptr_t)1;
}

/* Not a setup function: after those, cmocka would replace the handler for SIGBUS. */
static struct copy *open_copy(void **state)
{
	AUTO_BUFFER struct buffer bytes = {0};
	struct copy *copy = *state = NEW(struct copy);

	assert_no_error(file_read("/proc/self/exe", SIZE_MAX, &bytes));
	copy->fd = memory_file(bytes.bytes, bytes.size);
	snprintf(copy->path, sizeof(copy->path), "/proc/self/fd/%d", copy->fd);
	assert_no_error(object_open(copy->path, &copy->object));
	return copy;
}

static int close_copy(void **state)
{
	struct copy *copy = *state;

	object_destroy(copy->object);
	close(copy->fd);
	free(copy);
	return 0;
}

static void a_file_truncated_before_use_gives_no_names(void **state)
{
	struct copy *copy = open_copy(state);
	AUTO_ARRAY struct object_frames frames = {0};

	assert_int_equal(ftruncate(copy->fd, 0), 0);
	assert_null(object_find_function(copy->object, address_of_main()));
	object_find_frames(copy->object, address_of_main(), true, &frames);
	assert_null(frames.items[0].file);
	assert_true(object_has_changed(copy->object));
}

static void names_that_were_read_outlive_the_file(void **state)
{
	struct copy *copy = open_copy(state);

	assert_non_null(object_find_function(copy->object, address_of_main()));
	assert_false(object_has_changed(copy->object));
	assert_int_equal(ftruncate(copy->fd, 0), 0);
	assert_string_equal(object_find_function(copy->object, address_of_main())->name, "main");
}

static void without_a_build_id_one_byte_of_code_shows_a_rewrite(void **state)
{
	struct copy *copy = open_copy(state);
	struct elf_file *file = copy->object->file;
	const GElf_Shdr *text = &elf_file_section(file, ".text")->header;
	off_t middle = (off_t)(text->sh_offset + text->sh_size / 2);
	struct stat status = file->status;

	file->identity.build_id.size = 0;
	assert_true(object_identity(copy->object)->code_hash);
	while (!file_version(&status))
		usleep(1000);
	assert_false(object_has_changed(copy->object));
	assert_int_equal(file->checked_version, file_version(&status));
	assert_int_equal(pwrite(copy->fd, &(uint8_t){~file->bytes[middle]}, 1, middle), 1);
	assert_true(object_has_changed(copy->object));
}

/* Kernels before 5.12 give the inode and no build ID. */
static void a_mapping_is_checked_by_inode_or_build_id(void **state)
{
	struct copy *copy = open_copy(state);
	struct object *object = NULL;
	struct stat status;

	assert_int_equal(fstat(copy->fd, &status), 0);

	struct raw_mapping mapping = {.path = copy->path,
				      .device_major = major(status.st_dev),
				      .device_minor = minor(status.st_dev),
				      .inode = status.st_ino};

	assert_no_error(object_open_mapped(0, &mapping, &object));
	object_destroy(object);
	mapping.inode++;
	assert_error_says(object_open_mapped(0, &mapping, &object), "not the file that was mapped");
	mapping.build_id = (struct build_id){4, {1, 2, 3, 4}};
	assert_error_says(object_open_mapped(0, &mapping, &object), "not the file that was mapped");
}

static void a_name_that_would_expand_without_end_stays_mangled(void **state)
{
	static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
	AUTO_BUFFER struct buffer name = {0};

	(void)state;
	buffer_printf(&name, "_Z1f1pIiiE");
	/* Each parameter is a pair of the one before. */
	for (const char *digit = digits; *digit; digit++) {
		buffer_printf(&name, "S_IS%c_S%c_E", *digit, *digit);
		if (digit == digits) {
			AUTO_FREE char *small = demangle(buffer_text(&name), true);

			assert_string_equal(small, "f(p<int, int>, p<p<int, int>, p<int, int> >)");
		}
	}
	assert_null(demangle(buffer_text(&name), true));
}

/* The signal that ends a child which does this, or its status negated. */
static int ending_of(void (*act)(void))
{
	pid_t child = fork();
	int status;

	if (!child) {
		setrlimit(RLIMIT_CORE, &(struct rlimit){0});
		act();
		_exit(0);
	}
	assert_int_equal(waitpid(child, &status, 0), child);
	return WIFSIGNALED(status) ? WTERMSIG(status) : -WEXITSTATUS(status);
}

static void touch_a_lost_page_of_another_file(void)
{
	struct object *object;
	int fd = memory_file("x", 1);
	const volatile char *page = mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, 0);

	if (!object_open("/proc/self/exe", &object) && !ftruncate(fd, 0))
		(void)*page;
}

static void only_an_elf_file_survives_truncation(void **state)
{
	(void)state;
	assert_int_equal(ending_of(touch_a_lost_page_of_another_file), SIGBUS);
}

static void a_malloc_that_succeeds_at_its_second_try_is_no_lack_of_memory(void **state)
{
	(void)state;
	errno = EINTR;
	{
		WATCH_LIBRARY_MEMORY();

		errno = ENOMEM;
	}
	assert_int_equal(errno, EINTR);
}

#define WITH_COPY(test) cmocka_unit_test_teardown(test, close_copy)

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_COPY(a_file_truncated_before_use_gives_no_names),
		WITH_COPY(names_that_were_read_outlive_the_file),
		WITH_COPY(without_a_build_id_one_byte_of_code_shows_a_rewrite),
		WITH_COPY(a_mapping_is_checked_by_inode_or_build_id),
		cmocka_unit_test(a_name_that_would_expand_without_end_stays_mangled),
		cmocka_unit_test(only_an_elf_file_survives_truncation),
		cmocka_unit_test(a_malloc_that_succeeds_at_its_second_try_is_no_lack_of_memory),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
