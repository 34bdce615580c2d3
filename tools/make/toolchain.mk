# Compilers and flags. The back end's own file sets $(cxx), $(compile_cu) and the flags for them.
override MPICXX := $(or $(MPICXX),mpicxx)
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

comma := ,
language_flags := -std=c++17 -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX

# An answer sees only the learner's layer of the library. All other code also gets `inner_headers`.
source_flags := $(language_flags) -Icommon/learner
inner_headers := -Icommon -I.
headers_of = -Iexercises/$1 -Iexercises/$1/given

# A message gets its line from the debug information, in which the project's paths start with "./".
line_flags := -gdwarf-4 -g1 -fno-optimize-sibling-calls
root_as_dot := -fdebug-prefix-map="$$PWD"=.

# In a file with open tasks, "unused" is no news.
unused_warnings := -Wno-unused -Wno-unused-parameter -Wno-unused-but-set-parameter -Wunused-value

# Before make 4.4, $(shell) does not see what is exported.
ask = $(shell $(if $(OMPI_CXX),OMPI_CXX='$(OMPI_CXX)' MPICH_CXX='$(OMPI_CXX)') $1)

# Not empty if that compiler has GCC's OpenACC. clang finds GCC's files too, so they do not tell.
has_gcc_openacc = $(call ask,$1 -fopenacc -foffload=disable -E -x c++ /dev/null >/dev/null 2>&1 && echo yes)

# nvcc empties the toolkit's device functions for the host's compiler, and clang then finds them unused.
clang_flags = $(if $(findstring clang,$(call ask,$(MPICXX) --version)),\
  -Xcompiler -Wno-unused-function -Xcompiler -Wno-unused-but-set-parameter)

include tools/make/toolchain_$(BACKEND).mk

# Changes with any of the above, and when a module puts another compiler behind the same name.
toolchain_id := $(firstword $(shell { $(NVCC) --version; $(MPICXX) -show; $(MPICXX) --version; \
  echo '$(subst ',,$(cxx) $(cu_flags) $(OMPI_CXX) $(compile_flags) $(link_flags) $(unfinished_flags) $(acc_cxx) $(acc_mode) $(acc_flags))'; } 2>&1 | cksum))
