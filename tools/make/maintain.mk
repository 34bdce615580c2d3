# Commands for those who work on the course itself. The tests and tools are host programs, so they
# are built with the emulator's toolchain.
.PHONY: test lint format starters plots new toolchains dist

# What they compile and check is kept outside the tree, for every clone, until it has gone unused for a week.
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/mpi-cuda-lab
test lint: export LAB_CACHE := $(CACHE)
open_cache = [ -z "$$LAB_CACHE" ] || { mkdir -p "$$LAB_CACHE" && \
  find "$$LAB_CACHE" -mindepth 1 -maxdepth 1 -name "$$(printf '[0-9a-f]%.0s' $$(seq 64))*" -mtime +7 -exec rm -rf {} +; }

# Without a GPU its programs are only compiled, and one generation is much quicker than all.
ifneq ($(backend),gpu)
  test: export CUDA_ARCH := $(or $(CUDA_ARCH),75)
endif
# The tests link many hundreds of answers, and gold takes half the time. Solutions keep the usual linker.
test: export LAB_ANSWER_LINKER = $(if $(call find_program,ld.gold),-fuse-ld=gold)
test: ## set up what is missing, then run the tests: [TESTS=changed, a name or a tag] [EX=]
	@$(setup) course emulator grader sandbox test book slides extras slurm
	@$(open_cache)
	+@$(call build_for,emulator) tests
ifeq ($(build_backend),gpu)
	+@$(call build_for,gpu) tests
endif
	@MAKEFLAGS= BUILD=$(BUILD) LAB_HAS_NVCC=$(filter gpu,$(build_backend)) LAB_ONLY=$(exercise) \
	  tests/run.sh $(BUILD)/emulator/tests/tests "$$TESTS"

lint: ## check the layout, the code, the scripts and the starters
	@$(setup) course emulator grader test lint
	@$(open_cache)
	+@$(call build_for,emulator) lint

format: ## lay out all C++ and CUDA files apart from the starters
	@$(setup) course lint
	+@$(call build_for,emulator) format

starters: ## generate the starters from the solutions; a file that differs is kept in .lab/saved
	+@$(call build_for,emulator) starters

plots: SHELL := bash
plots: ## on a GPU, run the benchmarks and draw the walk-throughs' plots: [EX=]
	@$(if $(filter gpu,$(backend)),:,echo "The plots show a GPU's times, and no GPU answers here." >&2; exit 3)
	+@set -o pipefail; times=$$($(MAKE) bench BACKEND=gpu | tee >(cat >&2)) && \
	  BUILD=$(BUILD) tools/plot/plots.sh $(or $(exercise),$(course)) <<<"$$times"

new: export LAB_NEW := $(value EX)
new: ## write a small exercise that works, for you to turn into your own: EX=
	@tools/new/new.sh "$$LAB_NEW"

toolchains: export LAB_TOOLCHAINS := $(subst $(comma), ,$(TOOLCHAINS))
toolchains: ## try other CUDA toolkits, MPIs and compilers from conda-forge: [TOOLCHAINS=]
	@set -f && MAKEFLAGS= BUILD=$(BUILD) tools/toolchains/toolchains.sh $$LAB_TOOLCHAINS

dist: ## pack the latest commit, and print the archive's path
	@tools/dist/dist.sh
