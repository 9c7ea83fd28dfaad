# The lab: profdoctor against the real tools, in emulated guests. See test/lab/README.md.
#
#   make lab                          a fixed share of the scenes and suites
#   make lab-all                      everything
#   make lab SCENES='^deb13 .*yama'   the scenes whose text, guest first, matches an expression
#   make lab SUITE=NAME               test/lab/suites/NAME.py alone
#   make lab-containers               the container runtimes; it takes SCENES too

SCENES ?=
SUITE ?=
LAB_JOBS ?= 2
LAB_CACHE ?= $(BUILD)/lab
LAB_MACHINES ?= x86_64 aarch64

LAB_HELPERS := $(basename $(notdir $(wildcard test/lab/guest/*.c))) linked-target
LAB_PROGRAMS := $(foreach machine,$(LAB_MACHINES),$(BUILD)/static/profdoctor-$(machine) \
	$(LAB_HELPERS:%=$(BUILD)/lab/$(machine)/%))
LAB_CFLAGS := -std=c11 -O1 -Wall -Wextra -Werror -static -pthread

.PHONY: lab lab-all lab-containers lab-programs deps-lab

lab lab-all: lab-programs
	python3 -B test/lab/lab.py --build $(BUILD) --cache $(LAB_CACHE) --jobs $(LAB_JOBS) \
		--machines $(LAB_MACHINES) $(if $(filter lab-all,$@),--all) $(SUITE:%=--suite %) \
		--scenes='$(value SCENES)'

lab-containers: $(BUILD)/static/profdoctor-x86_64 $(LAB_HELPERS:%=$(BUILD)/lab/x86_64/%)
	python3 -B test/lab/lab_containers.py --build $(BUILD) --cache $(LAB_CACHE) --jobs $(LAB_JOBS) \
		--scenes='$(value SCENES)' $(if $(SAVE),--save)

lab-programs: $(LAB_PROGRAMS)

deps-lab: deps-static
	$(APT_INSTALL) cpio debian-archive-keyring e2fsprogs gcc gcc-aarch64-linux-gnu libc6-dev \
		libc6-dev-arm64-cross python3 qemu-system-arm qemu-system-x86 shellcheck

$(BUILD)/lab/x86_64/%: test/lab/guest/%.c
	@mkdir -p $(@D)
	x86_64-linux-gnu-gcc $(LAB_CFLAGS) -o $@ $<

$(BUILD)/lab/aarch64/%: test/lab/guest/%.c
	@mkdir -p $(@D)
	aarch64-linux-gnu-gcc $(LAB_CFLAGS) -o $@ $<

# ltrace refuses a static program.
$(BUILD)/lab/%/linked-target: test/lab/guest/target.c
	@mkdir -p $(@D)
	$*-linux-gnu-gcc $(filter-out -static,$(LAB_CFLAGS)) -o $@ $<
