# Compilers and flags. nvcc compiles and links everything with the MPI wrapper as its host
# compiler, so neither one's include and library paths have to be found out.
find_program = $(shell command -v $1)

ifeq ($(NVCC),)
  ifeq ($(origin CUDA_HOME),command line)
    override NVCC := $(CUDA_HOME)/bin/nvcc
  else
    override NVCC := $(or $(and $(CUDA_HOME),$(wildcard $(CUDA_HOME)/bin/nvcc)),$(call find_program,nvcc),\
      $(wildcard /usr/local/cuda/bin/nvcc),nvcc)
  endif
endif
override MPICXX := $(or $(MPICXX),mpicxx)

ifeq ($(call find_program,$(NVCC)),)
  $(error Cannot find $(NVCC). Load a CUDA module, set CUDA_HOME, or run `make setup`)
endif
ifeq ($(call find_program,$(MPICXX)),)
  $(error Cannot find $(MPICXX). Load an MPI module, set MPICXX, or run `make setup`)
endif

# The wrapper keeps its own compiler unless CXX names another.
ifneq ($(origin CXX),default)
  ifeq ($(filter mpi% CC,$(notdir $(CXX))),)
    export OMPI_CXX := $(CXX)
    export MPICH_CXX := $(CXX)
  endif
endif

# By default every GPU generation that this nvcc knows: a login node has no GPU to ask.
comma := ,
architectures := $(subst .,,$(patsubst sm_%,%,$(subst $(comma), ,$(CUDA_ARCH))))
ifeq ($(architectures),)
  arch_flags := -arch=all-major -Wno-deprecated-gpu-targets
else ifneq ($(filter native all all-major,$(architectures)),)
  arch_flags := -arch=$(architectures)
else
  arch_flags := $(foreach a,$(architectures),\
    -gencode=arch=compute_$a$(comma)code=sm_$a -gencode=arch=compute_$a$(comma)code=compute_$a)
endif

cuda_paths := $(subst ",,$(shell $(NVCC) --dryrun -c none.cu 2>&1 | \
  sed -n -e 's/^.. INCLUDES=//p' -e 's/^.. LIBRARIES=//p'))
cuda_libraries := $(patsubst -L%,%,$(filter-out %/stubs,$(filter -L%,$(cuda_paths))))

nvcc := $(NVCC) -ccbin $(call find_program,$(MPICXX)) -forward-unknown-to-host-compiler $(arch_flags)
source_flags := -std=c++17 -Icommon -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX

# Some wrappers add -flto, which breaks nvcc's embedded GPU code and the linker's --wrap.
compile_flags := $(source_flags) -O2 -lineinfo -Xcompiler -Wall,-Wextra,-fno-lto $(CXXFLAGS)
link_flags := -Xcompiler -pthread,-fno-lto $(cuda_libraries:%=-Xlinker -rpath=%) $(LDFLAGS)
ifeq ($(WERROR),1)
  compile_flags += -Xcompiler -Werror --Werror all-warnings
endif

# In a file with open tasks, "unused" is no news.
unfinished_flags := -diag-suppress 177,550 \
  -Xcompiler -Wno-unused-parameter,-Wno-unused-variable,-Wno-unused-but-set-variable

# Changes with any of the above, and when a module puts another compiler behind the same name.
toolchain_id := $(firstword $(shell { $(NVCC) --version; $(MPICXX) -show; $(MPICXX) --version; \
  echo '$(subst ',,$(nvcc) $(OMPI_CXX) $(compile_flags) $(link_flags) $(unfinished_flags))'; } 2>&1 | cksum))
