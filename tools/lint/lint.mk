# `make lint` and `make format`.
.PHONY: lint format lint_layout lint_scripts lint_starters

code_folders := $(wildcard common exercises slurm solutions tests tools)
sources := $(filter-out $(foreach name,$(course),exercises/$(name)/$(name).cu),\
  $(shell find $(code_folders) -name '*.cpp' -o -name '*.hpp' -o -name '*.cu'))
scripts := .ci/run $(shell find $(code_folders) -name '*.sh' -o -name '*.sbatch')
tidied := $(patsubst %,$(out)/tidy/%.ok,$(filter-out %.hpp,$(sources)))

lint: lint_layout lint_scripts lint_starters $(tidied)
	@echo "lint: $(words $(sources)) source files, $(words $(scripts)) scripts and $(words $(course)) starters are clean"

format:
	@clang-format -i $(sources)

lint_layout:
	@clang-format --dry-run --Werror $(sources)

lint_scripts:
	@shellcheck $(scripts)

lint_starters: $(fresh_starters)
	@for name in $(course); do \
	  diff -u exercises/$$name/$$name.cu $(out)/starters/$$name.cu || \
	    { echo "The starter of $$name does not match its solution. Run: make starters"; exit 1; }; \
	done

system_includes = $(patsubst -I%,-isystem %,$(filter -I%,$(cuda_paths) $(shell $(MPICXX) -show)))
tidy_flags = $(source_flags) $(system_includes) $(test_flags) -DLAB_ANSWER='"answer.cu"' \
  $(patsubst solutions/%,-Iexercises/%,$(filter solutions/%,$(<D)))

# clang's own CUDA headers lag behind the toolkit, so a small prelude stands in for them.
tidy_cuda_flags := -x cuda --cuda-host-only -nocudainc -nocudalib -Wno-unknown-cuda-version \
  -include tools/lint/cuda_prelude.hpp

$(out)/tidy/%.ok: % $(filter %.hpp,$(sources)) .clang-tidy $(stamp)
	$(call say,tidy $<) clang-tidy --quiet $< -- $(tidy_flags) \
	  $(if $(filter %.cu,$<),$(tidy_cuda_flags)) >$@.log 2>&1 && mv $@.log $@ || { cat $@.log; exit 1; }
