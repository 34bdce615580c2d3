# Which back end a command uses, unless BACKEND says so.

# A login node has nvcc and no GPU, and what it builds must run on the compute nodes.
build_backend := $(or $(BACKEND),$(if $(nvcc_program),gpu,emulator))
backend := $(build_backend)

ifeq ($(BACKEND),)
  ifneq ($(filter run check demo bench setup test,$(MAKECMDGOALS)),)
    # In a job, a missing GPU is a mistake in the job script, which the GPU's program will name.
    has_gpu := $(or $(SLURM_JOB_ID),$(shell $(at_root) common/make/probe/gpu_answers.sh $(BUILD) 2>/dev/null && echo yes))
    ifeq ($(has_gpu),)
      backend := emulator
      why_emulator := No GPU answers
    else ifeq ($(nvcc_program)$(SLURM_JOB_ID)$(filter demo setup,$(MAKECMDGOALS)),)
      backend := emulator
      why_emulator := There is a GPU but no nvcc
    else
      backend := gpu
    endif
  endif

  # Outside a job, the emulator joins a check or a benchmark on the GPU if it can be built.
  ifeq ($(backend)$(SLURM_JOB_ID),gpu)
    ifneq ($(filter check bench,$(MAKECMDGOALS)),)
      with_emulator := $(shell $(setup) --check emulator && echo yes)
    endif
  endif
endif

out := $(BUILD)/$(backend)
packages := course $(if $(filter gpu,$(backend)),cuda,emulator)
