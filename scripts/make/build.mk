# Compiling and linking. Each variant of the build has its own folder and the same rules.

ifeq ($(origin CC),default)
CC := $(if $(CROSS_COMPILE),$(CROSS_COMPILE)gcc,cc)
endif
ifeq ($(origin AR),default)
AR := $(CROSS_COMPILE)ar
endif
CFLAGS ?= -O2 -g
CCACHE ?= $(shell command -v ccache)

WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wundef \
	$(if $(WERROR),-Werror)
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 -pthread \
	-Iinclude -iquote . -DARMPROF_VERSION=\"$(VERSION)\"
PROJECT_CFLAGS := $(LANGUAGE) $(WARNINGS) -ffile-prefix-map="$(CURDIR)"=.
LIBRARIES := -ldw -lelf -lzstd -lz -llzma -liberty -ljson-c -ltraceevent -lncursesw \
	-ltinfo -lm -pthread
# Only a static libdw needs these named.
STATIC_LIBRARIES := -lbz2 -ldl

# All but main() also goes into an archive, for the tests to link.
LIBRARY_SOURCES := $(filter-out cmd/main.c,$(sort $(shell find cmd lib arch -name '*.c')))
SUPPORT_SOURCES := $(sort $(wildcard tests/support/*.c))
ASSETS := $(wildcard lib/output/web/assets/*)
TOOLS := $(sort $(basename $(wildcard tests/tools/*.c)) \
	$(patsubst %/,%,$(dir $(wildcard tests/tools/*/*.c))))

# $(call say,VERB) starts a recipe line: it prints one short line, or the command with V=1.
say = $(if $(V),,@printf '  %-5s %s\n' $1 $@;) mkdir -p $(@D);
# $(call remember,TEXT) rewrites the target only when TEXT changed, so that others can depend on it.
remember = @mkdir -p $(@D); text='$(subst ','\'',$1)'; \
	[ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" >$@
# $(call objects,DIR,SOURCES)
objects = $(patsubst %.c,$1/obj/%.o,$2)
# $(call link,DIR,FLAGS). A test adds its own flags with a line such as "// link: -Wl,--wrap=read".
link = $(call say,LD) $($1.cc) $($1.cflags) $($1.ldflags) -o $@ \
	$(filter %.o,$^) $(filter %.a,$^) \
	$$(sed -n 's|^// link: ||p' $(patsubst $1/obj/%.o,%.c,$(filter %.o,$^))) $2 $($1.libraries)

# $(call variant,DIR) needs DIR.cc, DIR.ar, DIR.cflags, DIR.ldflags and DIR.libraries.
# DIR.standalone holds link flags for the programs that are copied to another machine.
define variant
$1/flags: FORCE | $$(PREREQUISITE_PACKAGES)
	$$(call remember,$$($1.cc) $$(PROJECT_CFLAGS) $$($1.cflags) $$($1.ldflags) $$($1.libraries))

$1/sources: FORCE
	$$(call remember,$$(LIBRARY_SOURCES) $$(SUPPORT_SOURCES))

$1/obj/%.o: %.c $1/flags
	$$(call say,CC) $$(CCACHE) $$($1.cc) $$(PROJECT_CFLAGS) \
		$$(if $$(filter tests/%,$$<),-iquote tests) $$($1.cflags) $$(OBJECT_CFLAGS) \
		-MMD -MP -c -o $$@ $$<

$(call objects,$1,$(EMBEDDING_SOURCES)): $(ASSETS)

$1/libarmprof.a: $(call objects,$1,$(LIBRARY_SOURCES))
$1/libsupport.a: $(call objects,$1,$(SUPPORT_SOURCES))
$1/libarmprof.a $1/libsupport.a: $1/sources
	$$(call say,AR) rm -f $$@; $$($1.ar) qcs $$@ $$(filter %.o,$$^)

# Not from the archive, which would drop the self-registering commands and hide a name defined twice.
$1/armprof: $(call objects,$1,cmd/main.c $(LIBRARY_SOURCES)) $1/sources
	$$(call link,$1,$$($1.standalone))

$1/tests/unit/%: $1/obj/tests/unit/%.o $1/libsupport.a $1/libarmprof.a
	$$(call link,$1,-lcmocka)

$(foreach tool,$(TOOLS),$(eval $1/$(tool): $(call objects,$1,$(wildcard $(tool).c $(tool)/*.c))))
$(addprefix $1/,$(TOOLS)): $1/libsupport.a $1/libarmprof.a
	$$(call link,$1,$$($1.standalone))

-include $(shell find $1/obj -name '*.d' 2>/dev/null)
endef

# The compiler's dependency files do not list what .incbin embeds.
EMBEDDING_SOURCES := $(shell grep -ls '\.incbin' lib/output/web/*.c)

# $(call lacks,HEADER,FUNCTION,LIBRARY): whether the user's toolchain cannot link that.
lacks = $(shell printf '\043include <$1>\nint main(void) { return !$2; }\n' | \
	$(CC) $(CPPFLAGS) $(CFLAGS) -O0 -w -include stddef.h -x c - -x none -o /dev/null $(LDFLAGS) $3 \
	>/dev/null 2>&1 || echo yes)
DEMANGLE_CALL := rust_demangle_callback("", 0, 0, 0)
ARGP_CALL := argp_parse(0, 0, 0, 0, 0, 0)
# Each is asked once, on first use, and so after `make deps`.
NO_LIBIBERTY = $(eval NO_LIBIBERTY := \
	$(call lacks,libiberty/demangle.h,$(DEMANGLE_CALL),-liberty))$(NO_LIBIBERTY)
NO_ARGP = $(eval NO_ARGP := $(call lacks,argp.h,$(ARGP_CALL)))$(NO_ARGP)
# musl and uClibc have argp apart. musl gives threads small stacks unless the program asks.
BESIDE_GLIBC := -largp -Wl,-z,stack-size=8388608

build.cc = $(CC)
build.ar = $(AR)
build.cflags = $(if $(NO_LIBIBERTY),-DWITHOUT_LIBIBERTY )$(CPPFLAGS) $(CFLAGS)
build.ldflags = $(LDFLAGS)
build.libraries = $(filter-out $(if $(NO_LIBIBERTY),-liberty),$(LIBRARIES)) \
	$(if $(filter -static%,$(LDFLAGS)),$(STATIC_LIBRARIES)) $(if $(NO_ARGP),$(BESIDE_GLIBC)) $(LDLIBS)
$(eval $(call variant,build))
