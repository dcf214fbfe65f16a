#include "disassemble.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

#define LIMIT_OBJDUMP_OUTPUT (256U << 20)
#define READ_STEP (16U << 10)

static const struct toolchain {
	const char *programs[6];     /* tried before plain objdump and llvm-objdump */
	const char *llvm_options[3]; /* LLVM decodes only the base instruction set unless told */
	const char *package;
} toolchains[ARCH_COUNT] = {
	[ARCH_ARM] = {{"arm-linux-gnueabihf-objdump", "arm-linux-gnueabi-objdump",
		       "arm-none-linux-gnueabihf-objdump", "arm-linux-objdump",
		       "arm-none-eabi-objdump"},
		      {"--triple=armv7a", "--mcpu=cortex-a15"},
		      "binutils-arm-linux-gnueabihf"},
	[ARCH_AARCH64] = {{"aarch64-linux-gnu-objdump", "aarch64-none-linux-gnu-objdump",
			   "aarch64-linux-objdump", "aarch64-none-elf-objdump"},
			  {"--mattr=+v8.6a,+crypto,+fullfp16,+sve2,+mte"},
			  "binutils-aarch64-linux-gnu"},
	[ARCH_X86_64] = {{"x86_64-linux-gnu-objdump"}, .package = "binutils-x86-64-linux-gnu"},
	[ARCH_X86] = {{"x86_64-linux-gnu-objdump", "i686-linux-gnu-objdump"},
		      .package = "binutils-x86-64-linux-gnu"},
};

static struct error *read_to_end(int fd, struct buffer *output)
{
	while (output->size < LIMIT_OBJDUMP_OUTPUT) {
		size_t got;

		TRY(error_wrap(file_read_some(fd, READ_STEP, output, &got),
			       "cannot read its output"));
		if (!got)
			return NULL;
	}
	return error_new("its output does not end");
}

static int spawn(const char *const *argv, int output_fd, pid_t *pid)
{
	posix_spawn_file_actions_t actions;

	if (posix_spawn_file_actions_init(&actions) ||
	    posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO) ||
	    posix_spawn_file_actions_adddup2(&actions, output_fd, STDERR_FILENO) ||
	    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0))
		memory_exhausted();

	int code = posix_spawnp(pid, argv[0], &actions, NULL, (char *const *)argv, environ);

	posix_spawn_file_actions_destroy(&actions);
	return code;
}

static struct error *failure(struct buffer *output)
{
	const char *text = buffer_text(output);
	size_t end = strlen(text);

	while (end && text[end - 1] == '\n')
		end--;

	size_t start = end;

	while (start && text[start - 1] != '\n')
		start--;
	return error_new("failed%s%.*s", end ? ": " : "", (int)MIN(end - start, 200), text + start);
}

static struct error *run(const char *const *argv, struct buffer *output)
{
	int ends[2], status = 0;
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC))
		return error_errno(errno, "cannot make a pipe");

	int code = spawn(argv, ends[1], &pid);

	close(ends[1]);

	struct error *error = code ? error_errno(code, "cannot run") : read_to_end(ends[0], output);

	close(ends[0]);
	while (!code && waitpid(pid, &status, 0) < 0 && errno == EINTR)
		continue;
	return error || !status ? error : failure(output);
}

static struct error *try_program(const char *program, const struct code_stretch *stretch,
				 const char *image_path, struct disassembly *disassembly)
{
	const char *argv[8] = {program, "-d", "-z", "--no-show-raw-insn"};
	const char *const *extra = toolchains[stretch->arch].llvm_options;
	AUTO_BUFFER struct buffer output = {0};
	size_t count = 4;

	/* By what it says, not by its name: on some systems `objdump` is LLVM's. */
	TRY(run((const char *[]){program, "--version", NULL}, &output));
	while (strstr(buffer_text(&output), "LLVM") && *extra)
		argv[count++] = *extra++;
	argv[count] = image_path;
	output.size = 0;
	TRY(run(argv, &output));
	buffer_put_u8(&output, '\0');
	disassembly_parse((char *)output.bytes, &stretch->code, disassembly);
	return disassembly->instructions.count ? NULL : error_new("printed no instructions");
}

static struct error *try_installed(const struct code_stretch *stretch, const char *image_path,
				   struct disassembly *disassembly)
{
	const struct toolchain *toolchain = &toolchains[stretch->arch];
	AUTO_FREE char *cross = must_asprintf("%sobjdump", getenv("CROSS_COMPILE") ?: "");
	AUTO_ARRAY struct string_list programs = {0};

	if (getenv("CROSS_COMPILE"))
		array_push(&programs, cross);
	for (const char *const *program = toolchain->programs; *program; program++)
		array_push(&programs, *program);
	array_push(&programs, "objdump");
	array_push(&programs, "llvm-objdump");
	array_for_each(program, &programs) {
		struct error *error = try_program(*program, stretch, image_path, disassembly);

		if (!error)
			return NULL;
		error_free(error);
	}
	return error_new("no objdump on PATH knows %s; install %s or llvm, or give --objdump",
			 arch_id_name(stretch->arch), toolchain->package);
}

static struct error *save_image(const struct code_stretch *stretch, char *path)
{
	AUTO_CLOSE int fd = mkostemp(path, O_CLOEXEC);

	if (fd < 0)
		return error_errno(errno, "cannot create %s (set TMPDIR)", path);

	struct error *error = code_image_write(stretch, fd);

	if (error)
		unlink(path);
	return error_wrap(error, "cannot write %s", path);
}

struct error *disassemble(const struct code_stretch *stretch, const char *objdump,
			  struct disassembly *disassembly)
{
	const char *folder = getenv("TMPDIR");
	AUTO_FREE char *path =
		must_asprintf("%s/armprof-XXXXXX", folder && *folder == '/' ? folder : "/tmp");
	struct error *error;

	if (!arch_id_name(stretch->arch))
		return error_new("its architecture is unknown");
	TRY(save_image(stretch, path));
	if (objdump)
		error = error_wrap(try_program(objdump, stretch, path, disassembly), "--objdump %s",
				   objdump);
	else
		error = try_installed(stretch, path, disassembly);
	unlink(path);
	return error;
}
