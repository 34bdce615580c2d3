# The emulator's own parts. Included by tools/make/build.mk.
.PHONY: emulator

emulator: $(emulator_files)
	@:

# Shared libraries, so that their copies of std::vector and the like are their own. The linker would
# otherwise mix them with the program's, which report every access.
sources_in = $(foreach folder,$1,emulator/$(folder)/*.cpp)
parts_in = $(patsubst $(out)/%,$(out)/parts/%,$(call objects_of,$1))
shared_library = $(call link_with,$(cxx) -shared -Wl$(comma)-Bsymbolic-functions,$(host_link_flags) $(setup_libraries))

# Its loops over the lanes of a warp need vectorising, and must round as the kernel's code says.
part_flags := -I. -Iemulator -fPIC -fno-semantic-interposition -ftree-vectorize -fno-math-errno -ffp-contract=off \
  -fno-strict-aliasing
$(out)/parts/%.o: % $(stamp)
	$(compile) $(part_flags) $(local_flags)

# The files of each of these folders are compiled as one unit, in half the time. So no two of them may
# give one name to different things, even in an unnamed namespace.
joined_folders := instructions mpi runtime nvshmem checks code warps links arithmetic nccl
joined_parts := $(joined_folders:%=$(out)/parts/emulator/%.cpp.o)
hot_sources := $(addprefix emulator/,instructions/frequent.cpp instructions/memory.cpp threads/cell*.cpp)
# The last two declare functions in their own way, so they must not see the real headers.
kept_apart := $(wildcard $(hot_sources)) emulator/mpi/unsupported.cpp emulator/runtime/lacking.cpp

joined_in = $(filter-out $(kept_apart),$(sort $(wildcard emulator/$1/*.cpp)))
$(joined_parts): $(out)/parts/emulator/%.cpp.o: $$(call joined_in,$$*) $(stamp)
	$(compile) $(part_flags) $(local_flags) $(addprefix -include ,$(filter-out $<,$(call joined_in,$*)))

$(runtime): $(joined_parts) $(call parts_in,$(sort $(kept_apart) $(wildcard $(call sources_in,ptx model threads counts openacc program))) \
    base/code/*.cpp base/text/format.cpp base/traffic/traffic.cpp base/numbers/parse.cpp)
	$(shared_library) -ldl

$(call parts_in,$(hot_sources)): local_flags := -O3
$(patsubst %,$(out)/parts/emulator/%.cpp.o,mpi nvshmem nccl links): local_flags := -O1
$(out)/parts/emulator/runtime/lacking.cpp.o: local_flags := -I$(out)/parts
$(out)/parts/emulator/runtime/lacking.cpp.o: $(out)/parts/runtime_functions.txt
$(out)/parts/runtime_functions.txt: $(stamp)
	@mkdir -p $(@D) && for streams in -U -D; do \
	  $(cxx) $(toolkit_flags) $${streams}CUDA_API_PER_THREAD_DEFAULT_STREAM -E -P -x c++ -include cuda_runtime_api.h /dev/null; done | \
	  sed -nE 's/^ *extern .*cudaError_t +(cuda\w+)\(.*/LACKING(\1)/p' | sort -u >$@.part && mv -f $@.part $@

$(emulated_blas): $(call parts_in,$(call sources_in,blas) emulator/program/own_strings.cpp) | $(runtime)
	$(shared_library) -L$(out) -lemulator -Wl,-rpath,\$$ORIGIN

# A stand-in for the CUDA toolkit, for `make emulate` and emulator/activate.sh.
.PHONY: toolkit
toolkit: $(out)/parts/emulator/toolkit/start.cpp.o $(emulator_files)
	@emulator/toolkit/assemble.sh $(out)/toolkit $(call find_program,$(NVCC)) $(call find_program,$(MPICXX)) \
	  '$(filter-out -isystem,$(cuda_includes:-I%=%))' '$(wrapped)' $^
