# Installing, packaging and the demo.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions

MAN_PAGES := $(wildcard man/*.1)
DISTRIBUTED := $(wildcard Makefile *.md LICENSE* .ci .clang-format .clang-tidy .gitignore \
	.shellcheckrc arch cmd docs include lib man scripts tests)

.PHONY: demo install uninstall deb dist

build/demo/chain: tests/workloads/chain.c build/flags
	$(call say,CC) $(CC) -O2 -g -o $@ $<

# The shell opens the recording, so it is this user's even if sudo runs the recorder.
demo: build/armprof build/demo/chain ## Profile an example and print its report
	scripts/with-profiling build/armprof record -o - build/demo/chain 1000 >build/demo/armprof.data
	build/armprof report -i build/demo/armprof.data

INSTALLED := build/armprof
install: $(INSTALLED) ## Install the program, man pages and bash completion (PREFIX, DESTDIR)
	install -D -m 755 $(INSTALLED) "$(DESTDIR)$(BINDIR)/armprof"
	install -D -m 644 -t "$(DESTDIR)$(MANDIR)/man1" $(MAN_PAGES)
	install -D -m 644 scripts/completion.bash "$(DESTDIR)$(COMPLETIONDIR)/armprof"

uninstall: ## Remove what `install` installed
	rm -f "$(DESTDIR)$(BINDIR)/armprof" "$(DESTDIR)$(COMPLETIONDIR)/armprof" \
		$(foreach page,$(notdir $(MAN_PAGES)),"$(DESTDIR)$(MANDIR)/man1/$(page)")

PACKAGED := build/$(if $(ARCH),$(ARCH)/)armprof
deb: $(PACKAGED) ## Make a Debian package in build/: for this machine, or static for ARCH
	@rm -rf $<.package
	@$(MAKE) -s -o $< install INSTALLED=$< DESTDIR=$<.package BINDIR=/usr/bin \
		MANDIR=/usr/share/man COMPLETIONDIR=/usr/share/bash-completion/completions
	@scripts/deb $<.package $(VERSION) $($(<D).cc)

TARBALL ?= armprof-$(VERSION).tar.gz
dist: ## Pack the sources as armprof-VERSION.tar.gz
	tar -czf "$(TARBALL)" --sort=name --owner=0 --group=0 --numeric-owner --exclude=__pycache__ \
		--transform='s,^,armprof-$(VERSION)/,S' $(DISTRIBUTED)
