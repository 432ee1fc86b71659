# Builds check.c in every way that can show a fault. Run from the root, as `make check-c`.
# The other architecture needs Debian's cross gcc and qemu-user, and musl its musl-tools; .ci/run installs them.

OUT := build/c
PYTHON ?= python3
STRICT := -std=c11 -g -Wall -Wextra -Wpedantic -Wshadow -Werror -Icsrc
SOURCES := $(OUT)/studeval.c $(addprefix csrc/equity/,count.c crowding.c drawing.c sample.c shares.c) \
	csrc/arrays/hands.c csrc/table/rows.c csrc/table/observe.c csrc/table/tight.c
CHECK := $(SOURCES) tests/c/check.c tests/c/check_table.c -pthread
# The sanitizer that needs no runtime library, and so works under qemu.
TRAPS := -fsanitize=undefined -fsanitize-undefined-trap-on-error
SIGNATURE := 92b1c62bd9d4be8f

ifeq ($(shell uname -m),aarch64)
X86_CC := x86_64-linux-gnu-gcc
ARM_CC := $(CC)
else
X86_CC := $(CC)
ARM_CC := aarch64-linux-gnu-gcc
endif

# $(call expect,kernel,command): the command must print that kernel's name and the signature.
expect = out=$$($(2)) && echo "$$out" && echo "$$out" | grep -q '$(1) $(SIGNATURE)$$'

.DELETE_ON_ERROR:
.PHONY: all sanitizers threads x86 arm musl stack cross msvc fuzz
all: sanitizers threads x86 arm musl stack cross msvc

$(OUT)/studeval.c: $(wildcard csrc/*.h csrc/*/*.[ch] csrc/generate/*.py)
	$(PYTHON) -m csrc.generate.library $(OUT)

sanitizers: $(SOURCES)
	$(CC) $(STRICT) -O2 -fsanitize=address,undefined -fno-sanitize-recover=all $(CHECK) -o $(OUT)/$@
	$(call expect,,$(OUT)/$@)
	$(CC) $(STRICT) -fsyntax-only -DPy_LIMITED_API=0x030B0000 csrc/python/*.c \
		-isystem $$($(PYTHON) -c "import sysconfig; print(sysconfig.get_path('include'))")

# ThreadSanitizer needs a memory layout that address randomisation can upset.
threads: $(SOURCES)
	$(CC) $(STRICT) -O2 -fsanitize=thread $(CHECK) -o $(OUT)/$@
	$(call expect,,setarch -R $(OUT)/$@)

x86: $(SOURCES)
	$(X86_CC) $(STRICT) -O3 $(TRAPS) -static $(CHECK) -o $(OUT)/$@
	$(call expect,avx2,qemu-x86_64 -cpu max $(OUT)/$@)
	$(call expect,portable,qemu-x86_64 -cpu Nehalem $(OUT)/$@)

arm: $(SOURCES)
	$(ARM_CC) $(STRICT) -O3 $(TRAPS) -static $(CHECK) -o $(OUT)/$@
	$(call expect,neon,qemu-aarch64 $(OUT)/$@)

musl: $(SOURCES)
	musl-gcc $(STRICT) -O3 -static $(CHECK) -o $(OUT)/$@
	$(call expect,,$(OUT)/$@)

stack: $(OUT)/studeval.c
	$(PYTHON) tests/c/stack.py $< $(ARM_CC) $(X86_CC)

# Compiled and linked, but not run.
cross: $(SOURCES)
	for target in x86_64-windows aarch64-windows x86_64-macos aarch64-macos x86_64-linux-musl; do \
		$(PYTHON) -m ziglang cc -target $$target $(STRICT) -O2 $(SOURCES) examples/census.c \
			-o $(OUT)/census-$$target || exit; \
	done

# clang 18 as it targets MSVC. mingw's headers stand in for Microsoft's, and need __GNUC__.
ZIG = $(shell $(PYTHON) -c "import ziglang; print(ziglang.__path__[0])")
msvc: $(OUT)/studeval.c
	$(ZIG)/zig clang --target=x86_64-pc-windows-msvc -fgnuc-version=4.2 $(STRICT) -O2 -nostdinc \
		-isystem $(ZIG)/lib/include -isystem $(ZIG)/lib/libc/include/any-windows-any \
		-c $< -o $(OUT)/studeval.obj

fuzz: $(SOURCES)
	for target in fuzz fuzz_table; do \
		clang $(STRICT) -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
			$(OUT)/studeval.c tests/c/$$target.c -o $(OUT)/$$target || exit; \
		$(OUT)/$$target -max_total_time=$(SECONDS) -max_len=8000 -artifact_prefix=$(OUT)/ \
			-verbosity=0 -print_final_stats=1 || exit; \
	done
