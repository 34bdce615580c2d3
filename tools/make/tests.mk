# The test program and what it runs. Included by tools/make/build.mk.
.PHONY: tests

programs_from = $(patsubst %.cu,$(out)/%,$(wildcard $1))
test_programs := $(call programs_from,emulator/tests/conformance/*.cu emulator/tests/instructions/*.cu)

# cuRAND's headers come only with a whole toolkit.
ifeq ($(wildcard $(addsuffix /curand_kernel.h,$(cuda_includes:-I%=%))),)
  test_programs := $(filter-out %/conformance/algorithms $(if $(runtime),,%/conformance/random),$(test_programs))
endif
ifeq ($(runtime)$(cudnn),)
  test_programs := $(filter-out %/conformance/convolution,$(test_programs))
endif

ifeq ($(runtime)$(nccl),)
  test_programs := $(filter-out %/conformance/ranks_nccl,$(test_programs))
endif
ifeq ($(runtime)$(nvshmem),)
  test_programs := $(filter-out %/conformance/ranks_nvshmem,$(test_programs))
endif
$(out)/emulator/tests/%/ranks_nvshmem.cu.o: local_flags := -rdc=true

ifeq ($(BACKEND),emulator)
  test_programs += $(call programs_from,emulator/tests/findings/*.cu emulator/tests/property/*.cu)

  $(out)/emulator/tests/findings/threads.cu.o: cu_flags += -Xcompiler=-fopenmp --default-stream per-thread
  $(out)/emulator/tests/findings/threads: host_link_flags += -fopenmp

  $(out)/emulator/tests/findings/nested.cu.o: local_flags := -rdc=true

  # One of its cases is about an array of variable length, which clang warns of.
  $(out)/emulator/tests/findings/ranks_datatypes.cu.o: local_flags := -Xcompiler -Wno-vla

  # Catch2 3 is a library. Version 2 is a header, and support/catch.hpp bridges the two.
  test_flags := -Itests -Iemulator
  catch_3 = $(call ask,$(cxx) $(compile_flags) -E -x c++ -include catch2/catch_version_macros.hpp /dev/null >/dev/null 2>&1 && echo yes)

  test_objects := $(call objects_of,$(filter-out tests/drill/% tests/mocks/%,$(wildcard tests/*/*.cpp)) \
    emulator/tests/*.cpp solutions/*/tests/*.cpp)
  $(test_objects): local_flags := $(test_flags) -O0 -g0
  $(foreach name,$(course),$(eval $(call objects_of,solutions/$(name)/tests/*.cpp): local_flags += $(call headers_of,$(name))))

  $(out)/tests/tests: $(test_objects) $(library) $(call parts_in,$(call sources_in,ptx)) \
      $(call objects_of,$(addprefix tools/grade/,both.cpp review.cpp symbols.cpp)) \
      $(call objects_of,$(patsubst %,tools/grade/lms/%.cpp,csv matching roster spelling upload)) \
      $(filter-out %/main.cpp.o,$(call objects_of,tools/learn/*.cpp)) \
      $(call objects_of,tools/starter/starter.cpp tools/grade/copies/*.cpp $(foreach name,$(course),$(addprefix exercises/$(name)/check/,$($(name).tested)))) | emulator
	$(link) $(if $(catch_3),-lCatch2Main -lCatch2) $(setup_libraries)

  $(out)/tests/drill/drill: $(call objects_of,tests/drill/*.cpp) $(library) | emulator
	$(link)

  # Built once here, and not in each test's copy of the tree.
  .PHONY: doctor learn trace starter
  doctor learn trace:
	tools/$@/build.sh $(BUILD)
  starter:
	@BUILD=$(BUILD) tools/learn/starter.sh $(firstword $(course)) >/dev/null

  $(out)/tests/mocks/%.so: $(out)/parts/tests/mocks/%.cpp.o
	$(link_for_host) -shared -ldl
  .PRECIOUS: $(out)/parts/%.o

  tests: $(out)/tests/tests $(out)/tests/drill/drill $(patsubst %.cpp,$(out)/%.so,$(wildcard tests/mocks/*.cpp)) $(fresh_starters) \
    $(out)/tools/grade/grader toolkit doctor learn trace starter
endif

# These need compute capability 8.0.
ifeq ($(BACKEND),gpu)
  $(patsubst %,$(out)/emulator/tests/conformance/%.cu.o,algorithms groups language tensor): \
    cxx := $(filter-out -arch=% -gencode=%,$(cxx)) -arch=compute_80
endif

$(test_programs): %: %.cu.o | $(if $(runtime),emulator)
	$(link) -Xlinker --as-needed $(call libraries,-lcusparse -lcublas $(if $(filter %/random,$@),-lcurand) \
	  $(if $(filter %/convolution,$@),-lcudnn) $(patsubst ranks_%,-l%,$(filter ranks_nccl ranks_nvshmem,$(@F))))

tests: $(test_programs) solutions
	@:
