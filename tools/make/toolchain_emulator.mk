# The MPI wrapper compiles host code, against the toolkit's headers. The emulator's own stand in for
# those of the libraries. nvcc compiles the .cu files.
cxx := $(MPICXX)
emulator_nvcc := $(or $(NVCC),$(wildcard .lab/nvcc/bin/nvcc),$(nvcc_program))
ifeq ($(call find_program,$(or $(emulator_nvcc),nvcc)),)
  $(error Cannot find $(or $(emulator_nvcc),nvcc). Load a CUDA module, set CUDA_HOME, or run `make setup`)
endif
override NVCC := $(emulator_nvcc)
include tools/make/nvcc.mk
try_toolchain = $(call try_nvcc,$(NVCC) -ccbin $(call find_program,$(MPICXX)) -arch=compute_80 \
  -forward-unknown-to-host-compiler $(CXXFLAGS))
emulated_flags := -Iemulator/include $(line_flags) -fno-lto
toolkit_flags := $(patsubst -I%,-isystem %,$(cuda_includes))

# What `make setup` has put into .lab/env comes after the machine's own.
from_setup := $(wildcard .lab/env/include)
compile_flags := $(source_flags) $(emulated_flags) $(toolkit_flags) $(root_as_dot) $(from_setup:%=-idirafter %) \
  -O2 -Wall -Wextra $(CXXFLAGS)
cu_flags := $(emulated_flags:-g%=-Xcompiler=-g%) $(nvcc_root_as_dot)
cu_warnings := -Xcompiler -Wall,-Wextra
ifeq ($(WERROR),1)
  compile_flags += -Werror
  cu_warnings += -Xcompiler -Werror --Werror all-warnings
endif

# A program finds the emulator from its own place, so the tree can be moved.
host_link_flags := -pthread -fno-lto $(LDFLAGS)
link_for_host = $(call link_with,$(cxx),$(host_link_flags))
setup_libraries := $(if $(from_setup),-L.lab/env/lib -Wl$(comma)-rpath$(comma)"$$PWD/.lab/env/lib")
wrapped := $(sort $(shell grep -oh '__wrap_\w\+' emulator/program/*.cpp))
link_flags = $(host_link_flags) -L$(out) -lemulator $(wrapped:__wrap_%=-Wl,--wrap=%) \
  -Wl,-rpath,\$$ORIGIN/"$$(realpath --relative-to=$(or $(@D),.) $(out))"

runtime := $(out)/libemulator.so

# One library stands in for cuBLAS, cuSPARSE, cuRAND and cuDNN. Under their names, a toolkit's own would be found
# first where an MPI wrapper or LD_LIBRARY_PATH names its folder.
emulated_blas := $(out)/libemulated_blas.so
# NCCL and NVSHMEM are in the emulator itself.
libraries = $(foreach name,$(filter-out -lnccl -lnvshmem,$1),$(if $(filter -lcublas -lcusparse -lcurand -lcudnn,$(name)),-lemulated_blas,$(name)))

emulator_files := $(runtime) $(emulated_blas)
cu_tools := emulator/compile.sh emulator/openacc/compile.sh emulator/reporting.sh emulator/embed.cpp
emulate_cu = emulator/compile.sh $1 $2 $(NVCC) $(call find_program,$(MPICXX)) $(cu_flags)
compile_cu = $(call say,compile $<) $(cached_object) $(call emulate_cu,$<,$@) $(source_flags) $(cu_warnings) $(clang_flags) $(CXXFLAGS)

# CUB is only timed beside an answer, which needs a GPU, and it takes long to compile.
$(out)/exercises/%/check/library.cu.o: cu_flags += -DWITHOUT_CUB

# The emulator runs what g++ makes of OpenACC's directives. Another compiler ignores them.
directive_flags = $(if $(call has_gcc_openacc,$(cxx)),-fopenacc -foffload=disable)
compile_acc = $(call say,compile $<) emulator/openacc/compile.sh $< $@ $(cxx) $(compile_flags) $(directive_flags)
link_acc = $(link)
acc_unfinished_flags := $(unused_warnings)
