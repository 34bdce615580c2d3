# How things are compiled. commands.mk runs this from the root, for one BACKEND at a time.
ROOT := .
include tools/make/course.mk
out := $(BUILD)/$(or $(BACKEND),$(error Give BACKEND))
include tools/make/toolchain.mk
in_the_way := $(shell tools/make/built.sh claim $(out) 2>&1)
$(if $(in_the_way),$(error $(in_the_way)))

.DELETE_ON_ERROR:
.SECONDEXPANSION:
.PHONY: everything exercises solutions always

say = $(if $(filter 1,$(V)),,@echo "  $1" &&) mkdir -p $(@D) &&
objects_of = $(patsubst %,$(out)/%.o,$(wildcard $1))
programs_in = $(foreach name,$(course),$(if $(wildcard $1/$(name)/$(name).cu),$1/$(name)/$(name)))

# The build of one exercise starts sooner without the rules and headers of the others, and of the tools.
one_exercise := $(if $(word 2,$(MAKECMDGOALS)),,$(filter $(course),$(notdir $(MAKECMDGOALS))))

everything: exercises solutions
exercises solutions: $$(call programs_in,$$@)
	@:

# The stamp holds the toolchain's id and is touched only when that changes.
stamp := $(out)/toolchain
$(stamp): $(if $(filter $(toolchain_id),$(shell cat $(stamp) 2>/dev/null)),,always)
	@$(or $(try_toolchain),:) && echo $(toolchain_id) >$@

# `make test` and `make lint` set LAB_CACHE. $1 is the list of headers, and $2 what else tells two results apart.
cached = $(if $(LAB_CACHE),LAB_TOOLS="$(toolchain_id) $2" tools/make/cached.sh $< $@ $1)
cu_tools_id := $(if $(LAB_CACHE),$(shell cat $(cu_tools) </dev/null | cksum))
cached_object = $(if $(filter %.o,$@),$(call cached,$(@:.o=.d),$(if $(filter %.cu,$<),$(cu_tools_id) $(own_root))))

# A .cu file's object has the path of its tree, in which the emulator looks for comments that allow a race.
# So a test with such a comment does not share its object with other trees.
own_root = $(if $(and $(runtime),$(filter emulator/%.cu,$<)),$(if $(shell grep -l 'intended race' $<),$$PWD))

whole = tools/make/whole.sh $@
compile = $(call say,compile $<) $(cached_object) $(whole) $(cxx) $(compile_flags) -c $<
link_with = $(call say,link $(@:$(out)/%=%)) $(whole) $1 $(filter %.o,$^) $(filter %.a,$^) $2
link = $(call link_with,$(cxx),$(link_flags))

$(out)/%.cpp.o: %.cpp $(stamp)
	$(compile) $(inner_headers) $(local_flags)
$(out)/%.cu.o: %.cu $(stamp) $(cu_tools)
	$(compile_cu) $(inner_headers) $(local_flags)

$(foreach name,$(course),\
  $(eval $(out)/exercises/$(name)/%.cpp.o: local_flags := $(call headers_of,$(name)) $($(name).flags)) \
  $(eval $(out)/exercises/$(name)/%.cu.o: local_flags := $(call headers_of,$(name))) \
  $(if $($(name).directives),$(eval $(out)/exercises/$(name)/%.cu.o: compile_cu = $$(compile_acc))))

library := $(out)/liblab.a
library_sources := $(filter-out common/driver/answer/%,$(wildcard base/*/*.cpp common/*/*/*.cpp common/*/*/*.cu \
  common/runtime/backend/$(BACKEND)/*.cpp))
$(library): $(call objects_of,$(library_sources))
	@rm -f $@.part && $(AR) qcs $@.part $^ && mv -f $@.part $@

# The library's and the drivers' host code. On the emulator its sizes are small, so a quick build matters more.
plain_objects := $(call objects_of,$(filter %.cpp,$(library_sources)) \
  $(foreach name,$(course),$(if $($(name).flags),,exercises/$(name)/*/*.cpp)))
plain_flags := $(if $(runtime),-O1)
$(plain_objects): local_flags += $(plain_flags)

traced_calls := $(shell sed -n 's/^TRACE.\(MPI_\w*\).*/\1/p' common/runtime/timeline/mpi_calls.cpp)

# `driver/NAME` is all that the answers to an exercise have in common.
driver_of = $(call objects_of,$(foreach part,check given,exercises/$1/$(part)/*.cpp exercises/$1/$(part)/*.cu)) $(library)
$(foreach name,$(course),$(eval driver/$(name): $(call driver_of,$(name)) $(emulator_files)))

# An answer is NAME.cu in a folder called NAME: a starter, a solution, or the copy of an ANSWER.
# $1 is its path without .cu, $2 its program, and $3 the exercise. The grader gives a SEAL for the sum.
define answer_rules
$2.o: $1.cu $(stamp) $(cu_tools)
	@base/text/check_source.sh $1.cu
	$$($(if $($3.directives),compile_acc,compile_cu)) $(call headers_of,$3) $(if $(filter -lnvshmem,$($3.libraries)),-rdc=true) \
	  $(if $(filter solutions/%,$1),,$(if $($3.directives),$(acc_unfinished_flags),$(unfinished_flags)))
$2.text.o: common/driver/answer/answer_source.cpp $1.cu $(stamp) $(wildcard exercises/$3/check/settings.mk)
	@mkdir -p $$(@D) && $$(whole) $$(cxx) $$(compile_flags) $(inner_headers) -DLAB_ANSWER='"$1.cu"' \
	  $(addprefix -DLAB_LEAST_RANKS=,$($3.least_ranks)) \
	  -DLAB_ANSWER_SUM=\"$(or $(SEAL),$$$$(common/driver/answer/answer_sum.sh $1.cu))\" -c $$<
$2: $2.o $2.text.o $(call driver_of,$3) $(wildcard exercises/$3/check/settings.mk) | $(emulator_files)
	$$($(if $($3.directives),link_acc,link)) $(call libraries,$($3.libraries)) \
	  $(if $(filter $(BUILD)/emulator/answers/%,$2),$(LAB_ANSWER_LINKER)) \
	  $(foreach f,$($3.wrap) $(traced_calls),-Xlinker --wrap=$f)
endef
in_folders := $(call programs_in,exercises) $(call programs_in,solutions)
$(foreach p,$(filter %$(one_exercise),$(in_folders)),$(eval $(call answer_rules,$p,$(out)/$p,$(notdir $p))))
$(foreach p,$(filter $(out)/answers/%,$(MAKECMDGOALS)),$(eval $(call answer_rules,$p,$p,$(notdir $p))))

# With LINK=1, a link beside the source, for `./memcopy3 20 10` and `srun ./memcopy3`.
$(in_folders): %: $(out)/% always
	@$(if $(LINK),tools/make/built.sh link $< $@,:)

ifeq ($(BACKEND),emulator)
  include tools/make/emulator.mk
  -include tools/make/tools.mk
else
  $(out)/tools/doctor/probes/kernel: %: %.cu.o
	$(link) -lcublas -lcusparse
endif
# The grader's kit has the rules but no tests.
-include $(if $(wildcard tests),tools/make/tests.mk)
include tools/make/precompile.mk

# Copies of answers pile up, and tests are many, so only the headers of those that are asked for are read.
not_asked_for := -name programs -o -name answers $(if $(findstring tests,$(MAKECMDGOALS)),,-o -name tests)
not_asked_for += $(if $(one_exercise),-o -path '$(out)/tools' \
  -o \( -path '$(out)/exercises/*' -o -path '$(out)/solutions/*' \) ! -path '$(out)/*/$(one_exercise)*')
-include $(shell find $(out) -type d \( $(not_asked_for) \) -prune -o -name '*.d' -print 2>/dev/null) \
  $(wildcard $(foreach p,$(filter $(out)/answers/%,$(MAKECMDGOALS)),$(dir $p)*.d))
