# The starter generator and the emulator's benchmark. Included by common/make/build.mk.
.PHONY: starters

generator := $(out)/tools/starter/starter
$(generator): $(call objects_of,tools/starter/*.cpp common/checking/tasks.cpp common/text/format.cpp)
	$(call say,link $(@F)) $(cxx) $^ $(host_link_flags) -o $@

# Fresh starters, apart from the ones that a learner edits.
fresh_starters := $(course:%=$(out)/starters/%.cu)
$(fresh_starters): $(out)/starters/%.cu: solutions/$$*/$$*.cu $(generator)
	@mkdir -p $(@D) && $(generator) $< >$@

starters: $(fresh_starters)
	@for name in $(course); do \
	  starter=exercises/$$name/$$name.cu; \
	  cmp -s $(out)/starters/$$name.cu $$starter && continue; \
	  if [ -e $$starter ]; then \
	    mkdir -p .lab/saved && cp -v --backup=numbered $$starter .lab/saved/ || exit; \
	  fi; \
	  cp $(out)/starters/$$name.cu $$starter && echo "  wrote $$starter" || exit; \
	done

$(out)/tools/bench/vector_add: %: %.cu.o | $(runtime)
	$(link)

include tools/lint/lint.mk
