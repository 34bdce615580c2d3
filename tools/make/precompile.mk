# Headers take longer to compile than most files that read them, so two large builds compile them once:
# that of the tests, and the emulator's first. Included by tools/make/build.mk.
is_for_tests := $(filter tests,$(MAKECMDGOALS))
is_first_build := $(if $(runtime),$(if $(wildcard $(emulated_blas)),,yes))

# $1 names the set, $2 has its headers, $3 its flags, and $4 the objects that use it.
# A set takes 60 MB or more, so a learner's build removes it at its end.
define precompile
$4: local_flags += -include $(out)/precompiled/$1.hpp $(if $(runtime),-fpch-deps)
$4: | $(out)/precompiled/$1.hpp.gch
$(if $(is_for_tests),,.INTERMEDIATE: $(out)/precompiled/$1.hpp.gch)
$(out)/precompiled/$1.hpp.gch: $(wildcard $(2:%=tests/%)) $(stamp)
	@mkdir -p $$(@D) && printf '#include <%s>\n' $2 >$$(basename $$@)
	$$(call say,compile headers for $1) $$(whole) $$(cxx) $$(compile_flags) -Itests $3 $(as_header) \
	  -c $$(basename $$@)
endef

standard := algorithm array atomic chrono cmath filesystem fstream functional map memory mutex numeric \
  optional set sstream string thread vector
as_header := $(if $(runtime),-x c++-header,-x c++ -Xcompiler -x$(comma)c++-header)

# Only GCC does this. clang lists a set's headers by their full paths, which the cache cannot share among clones.
precompiles := $(and $(is_for_tests)$(is_first_build),\
  $(call ask,$(MPICXX) -fpch-deps -E -x c++ /dev/null >/dev/null 2>&1 && echo yes))

ifneq ($(precompiles),)
  $(eval $(call precompile,library,$(standard),$(plain_flags),$(plain_objects)))
  ifdef runtime
    $(eval $(call precompile,parts,$(standard),$(part_flags),$(joined_parts) $(call parts_in,$(call sources_in,*))))
  endif
endif

ifneq ($(and $(precompiles),$(is_for_tests),$(runtime)),)
  $(eval $(call precompile,grader,$(standard) nlohmann/json.hpp,-O0 -g0,$(grader_objects)))

  # main.cpp configures Catch2 differently.
  with_catch := $(filter-out $(out)/tests/support/%,$(test_objects))
  $(with_catch): tests/support/catch.hpp
  $(eval $(call precompile,tests,$(standard) regex nlohmann/json.hpp support/catch.hpp,-O0 -g0,$(with_catch)))
endif
