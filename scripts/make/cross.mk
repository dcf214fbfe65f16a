# Static builds for ARM boards, against Debian's libraries for each architecture.

ARCHES := armel armhf arm64
armel.triplet := arm-linux-gnueabi
armhf.triplet := arm-linux-gnueabihf
arm64.triplet := aarch64-linux-gnu
# These two targets' files would be above 3.5 MB. Thumb code is smaller to begin with.
COMPACT := -fno-pie -fno-inline-functions -freorder-blocks-algorithm=simple -fno-align-functions \
	-fno-align-jumps -fno-align-loops
# Named because not every distribution's arm-linux-gnueabi compiler defaults to it.
armel.cflags := -march=armv5te $(COMPACT)
# As on 32-bit ARM, unwind tables then go into the debug information, which strip removes.
arm64.cflags := -fno-asynchronous-unwind-tables -fno-unwind-tables $(COMPACT)
# libdw's back ends refer to 100 KB of disassemblers, which only libasm calls.
NO_DISASSEMBLERS := $(patsubst %,-Xlinker --defsym=%_disasm=abort,i386 x86_64 riscv bpf)
# libtraceevent's plug-ins are never loaded, and their dlopen() would make the linker warn.
NO_PLUGINS := -Wl,--wrap=dlopen,--defsym=__wrap_dlopen=abort
TARGET_PACKAGES := libdw-dev libelf-dev libzstd-dev zlib1g-dev liblzma-dev libbz2-dev \
	libiberty-dev libjson-c-dev libtraceevent-dev libncurses-dev libcmocka-dev
TARGET_LIBRARIES := libdw.a libelf.a libzstd.a libz.a liblzma.a libbz2.a libiberty.a libjson-c.a \
	libtraceevent.a libncursesw.a libtinfo.a libcmocka.so

# Only the libraries above are linked from the target's root: the C library is the toolchain's.
define cross_variant
build/$1.cc = $($1.triplet)-gcc
build/$1.ar = $($1.triplet)-ar
build/$1.cflags = $($1.cflags) -ffunction-sections -fdata-sections \
	-idirafter build/$1/target/include $$(CPPFLAGS) $$(CFLAGS)
build/$1.ldflags = -no-pie -Wl,--gc-sections -Lbuild/$1/target/lib $$(LDFLAGS)
build/$1.libraries = $$(LIBRARIES) $$(STATIC_LIBRARIES) $$(LDLIBS)
build/$1.standalone = -static $(NO_DISASSEMBLERS) $(NO_PLUGINS)

build/$1/flags: | build/$1/target/linked
build/$1/target/linked: scripts/make/cross.mk | $$(PREREQUISITE_PACKAGES)
	$$(call say,FETCH) root=$$$$(scripts/debian-root $1 $(TARGET_PACKAGES)) && mkdir -p $$(@D)/lib && \
		for library in $(TARGET_LIBRARIES); do \
			ln -sf "$$$$root/usr/lib/$($1.triplet)/$$$$library" $$(@D)/lib/; \
		done && ln -sfn "$$$$root/usr/include" $$(@D)/include && touch $$@
endef
$(foreach arch,$(ARCHES),$(eval $(call cross_variant,$(arch)))$(eval $(call variant,build/$(arch))))

ifneq ($(filter cross $(if $(ARCH),deb),$(MAKECMDGOALS)),)
ifneq ($(filter-out $(ARCHES),$(or $(ARCH),none)),)
$(error make $(firstword $(filter cross deb,$(MAKECMDGOALS))) needs ARCH=armel, ARCH=armhf or ARCH=arm64)
endif
endif

.PHONY: cross
cross: $(ARCH:%=build/%/armprof) ## Build a static build/ARCH/armprof (ARCH=armel, armhf or arm64)
