/*
 * Loads a slow socket filter under each name in turn, and runs it on a socket pair of its own.
 * Each is unloaded before the next, which so may get its address.
 */
#include <err.h>
#include <linux/bpf.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define LENGTH 400
#define MILLISECONDS 200

static int load(const char *name)
{
	static struct bpf_insn code[LENGTH];
	static union bpf_attr attr;

	for (int i = 0; i < LENGTH; i++)
		code[i] = (struct bpf_insn){.code = BPF_ALU64 | BPF_DIV | BPF_K, .imm = 3};
	code[0] = (struct bpf_insn){.code = BPF_LDX | BPF_MEM | BPF_W, .src_reg = 1};
	code[LENGTH - 2] = (struct bpf_insn){.code = BPF_ALU64 | BPF_AND | BPF_K, .imm = 0};
	code[LENGTH - 1] = (struct bpf_insn){.code = BPF_JMP | BPF_EXIT};
	attr.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
	attr.insn_cnt = LENGTH;
	attr.insns = (uintptr_t)code;
	attr.license = (uintptr_t) "";
	strncpy(attr.prog_name, name, BPF_OBJ_NAME_LEN - 1);
	return (int)syscall(SYS_bpf, BPF_PROG_LOAD, &attr, sizeof(attr));
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		int program = load(argv[i]), ends[2];
		clock_t end = clock() + MILLISECONDS * (CLOCKS_PER_SEC / 1000);

		if (program < 0 || socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) ||
		    setsockopt(ends[1], SOL_SOCKET, SO_ATTACH_BPF, &program, sizeof(program)))
			err(1, "%s", argv[i]);
		while (clock() < end)
			for (int round = 0; round < 100; round++)
				send(ends[0], "", 1, MSG_DONTWAIT);
		/* A recorder that is short of time must still find it loaded. */
		usleep(500000);
		close(program);
		close(ends[0]);
		close(ends[1]);
		usleep(100000);
	}
	return 0;
}
