# Debian has a compiler for musl but no libraries, so this makes a sysroot of what it does have.

# musl_argp SYSROOT: gnulib's argp, which is what distributions ship as argp-standalone.
musl_argp() (
	local gnulib=/usr/share/gnulib/lib
	cd "$(mktemp -d -p "$1")" || return
	cat >config.h <<-'END'
		#define _GNU_SOURCE
		#include <alloca.h>
		#include <stdalign.h>
		#include <stdbool.h>
		#define _GL_INLINE_HEADER_BEGIN
		#define _GL_INLINE_HEADER_END
		#define _GL_INLINE inline
		#define _GL_EXTERN_INLINE extern inline
		#define _GL_ATTRIBUTE_FORMAT(spec)
		#define _GL_ATTRIBUTE_DEALLOC(function, index)
		#define _GL_ATTRIBUTE_PURE
		#define _GL_UNUSED
		#define _GL_ARG_NONNULL(indexes)
		#define __getopt_argv_const const
		#define HAVE_DECL_PROGRAM_INVOCATION_NAME 1
		#define HAVE_DECL_PROGRAM_INVOCATION_SHORT_NAME 1
	END
	musl-gcc -w -O1 -I. -include config.h -idirafter $gnulib -c $gnulib/{getopt{,1},basename-lgpl}.c \
		$gnulib/argp-{ba,eexst,fmtstream,fs-xinl,help,parse,pv,pvh,xinl}.c || return
	ar rcs "$1/lib/libargp.a" ./*.o
	cat <(grep '^#define _GL_' config.h) $gnulib/argp.h >"$1/include/argp.h"
)

# musl_sysroot FOLDER: all that armprof needs but libiberty.
musl_sysroot() {
	local triplet name
	triplet=$(gcc -dumpmachine)
	mkdir -p "$1"/{include,lib}
	for name in linux asm-generic "$triplet/asm" elfutils {libelf,gelf,dwarf,zlib,zconf}.h \
		{zstd,zstd_errors,lzma}.h lzma json-c traceevent {curses,ncurses_dll,unctrl}.h; do
		ln -s "/usr/include/$name" "$1/include/"
	done
	for name in dw elf zstd z lzma bz2 json-c traceevent ncursesw tinfo; do
		ln -s "/usr/lib/$triplet/lib$name.a" "$1/lib/"
	done
	musl_argp "$1" || return
	musl-gcc -O1 -r -nostdlib -o "$1/lib/glibc_names.o" "$ROOT/tests/workloads/glibc_names.c" \
		-Wl,--defsym={error,__{stpcpy,strcpy,asprintf,vasprintf,printf,fprintf,vfprintf,vsyslog}_chk}=never_called
}
