# nvcc compiles and links everything with the MPI wrapper as its host compiler, so neither one's
# include and library paths have to be found out.
override NVCC := $(or $(nvcc_program),nvcc)
ifeq ($(call find_program,$(NVCC)),)
  $(error Cannot find $(NVCC). Load a CUDA module, set CUDA_HOME, or run `make setup`)
endif
include tools/make/nvcc.mk

# By default every GPU generation that this nvcc knows: a login node has no GPU to ask.
architectures := $(subst .,,$(patsubst sm_%,%,$(subst $(comma), ,$(CUDA_ARCH))))
ifeq ($(architectures),)
  # CUDA 12 still knows generation 5, which has no atomicAdd for doubles.
  known := $(patsubst compute_%,%,$(filter compute_%0,$(shell $(NVCC) --list-gpu-arch)))
  arch_flags := -Wno-deprecated-gpu-targets $(if $(filter 50,$(known)),\
    $(foreach a,$(filter-out 50,$(known)),-gencode=arch=compute_$a$(comma)code=sm_$a) \
    -gencode=arch=compute_90$(comma)code=compute_90,-arch=all-major)
else ifneq ($(filter native all all-major,$(architectures)),)
  arch_flags := -arch=$(architectures)
else
  arch_flags := $(foreach a,$(architectures),\
    -gencode=arch=compute_$a$(comma)code=sm_$a -gencode=arch=compute_$a$(comma)code=compute_$a)
endif

cuda_paths := $(subst ",,$(shell $(NVCC) --dryrun -c none.cu 2>&1 | sed -n 's/^.. LIBRARIES=//p'))
cuda_libraries := $(patsubst -L%,%,$(filter-out %/stubs,$(filter -L%,$(cuda_paths))))

# Some toolkits keep CUPTI apart. A program looks for its library only when it records a timeline.
cupti := $(wildcard $(dir $(realpath $(call find_program,$(NVCC))))../extras/CUPTI)
cuda_libraries += $(cupti:%=%/lib64)

cxx := $(NVCC) -ccbin $(call find_program,$(MPICXX)) -forward-unknown-to-host-compiler $(arch_flags)

# Tensor cores came with generation 7.
too_old := $(filter -gencode=arch=compute_5% -gencode=arch=compute_6%,$(cxx))
$(foreach name,$(course),$(if $(and $(too_old),$($(name).tensor_cores)),\
  $(eval $(out)/%/$(name).o: cxx := $(filter-out $(too_old),$(cxx)) -gencode=arch=compute_70$(comma)code=compute_70)))

# Some wrappers add -flto, which breaks nvcc's embedded GPU code and the linker's --wrap.
compile_flags := $(source_flags) -lineinfo --extended-lambda -Xcompiler -O2,-Wall,-Wextra,-fno-lto $(CXXFLAGS)
link_flags := -Xcompiler -pthread,-fno-lto -ldl $(cuda_libraries:%=-Xlinker -rpath=%) $(LDFLAGS)
compile_flags += $(line_flags:%=-Xcompiler %) $(cupti:%=-isystem %/include)
compile_flags += $(nvcc_root_as_dot)
ifeq ($(WERROR),1)
  compile_flags += -Xcompiler -Werror --Werror all-warnings
endif

# cuda-gdb sees a kernel's variables only with -G.
$(foreach name,$(course),$(if $($(name).for_debugger),\
  $(eval $(out)/%/$(name).o: compile_flags := $$(filter-out -lineinfo,$$(compile_flags)) -G)))

# These libraries are optional. Each variable has the folders of the header and of the library, or nothing.
find_library = $(shell $2_HOME='$($2_HOME)' tools/make/find_library.sh $1 $(NVCC))
cudnn := $(call find_library,cudnn,CUDNN)
nccl := $(call find_library,nccl,NCCL)
nvshmem := $(call find_library,nvshmem,NVSHMEM)
compile_flags += $(foreach name,cudnn nccl nvshmem,\
  $(if $($(name)),-Xcompiler -idirafter$(firstword $($(name))),-Itools/make/without/$(name)))

shared_library_in = -Xlinker $(firstword $(sort $(wildcard $1/lib$2.so*)))$(comma)-rpath=$1
flags_of-lcudnn := $(if $(cudnn),$(call shared_library_in,$(lastword $(cudnn)),cudnn))
flags_of-lnccl := $(if $(nccl),$(call shared_library_in,$(lastword $(nccl)),nccl))
flags_of-lnvshmem := $(if $(nvshmem),$(lastword $(nvshmem))/libnvshmem_device.a \
  $(call shared_library_in,$(lastword $(nvshmem)),nvshmem_host))
libraries = $(foreach name,$1,$(if $(filter -lcudnn -lnccl -lnvshmem,$(name)),$(flags_of$(name)),$(name)))

# NVSHMEM's own code for the GPU exists only for some generations.
with_nvshmem := $(if $(architectures),$(cxx),$(filter-out $(arch_flags),$(cxx)) -Wno-deprecated-gpu-targets \
  $(foreach a,$(filter 70 80 90 100 120,$(known)) $(if $(filter 70,$(known)),,75),-gencode=arch=compute_$a$(comma)code=sm_$a))
$(foreach name,$(course),$(if $(filter -lnvshmem,$($(name).libraries)),\
  $(eval $(out)/%/$(name) $(out)/%/$(name).o: private cxx := $$(with_nvshmem))))
compile_cu = $(compile) $(clang_flags)
include tools/make/toolchain_openacc.mk

try_toolchain = $(call try_nvcc,$(cxx))
