// What goes wrong with machines, and the way out. The exercises, make and doctor all quote it.
// An entry is [name], then "seen: " lines with words of other programs that give it away, then the
// text. causes.cpp and explain.sh read it.
R"causes(
[no-gres]
This Slurm job has no GPU. Ask for one with --gres=gpu:1, in a partition that has GPUs.

[broken-node]
This node should have a GPU, but its driver offers none. Try nvidia-smi there and tell the
administrators. Until then, avoid the node with sbatch --exclude.

[hidden]
It must hold GPU numbers, or the GPU- or MIG- names that `nvidia-smi -L` lists. Unset it, or in a
job leave it as Slurm set it.

[no-gpu]
This machine has no GPU. On a cluster's login node, use `make submit`. Elsewhere, `make check`
uses the emulator.

[no-driver]
No NVIDIA driver is loaded. If this machine has a GPU, install the driver, or start the container
with --gpus all.

[old-driver]
Build with a toolkit of the driver's major version, or have the driver updated.

[wsl-driver]
In WSL, only the Windows driver can reach the GPU, and a Linux driver hides it. Remove the Linux
driver's packages, so that libcuda comes from /usr/lib/wsl/lib.

[stub]
seen: CUDA driver is a stub library
The toolkit's stub of libcuda was loaded, which is only for linking. Take its stubs folder out of
LD_LIBRARY_PATH.

[needs-reboot]
seen: Driver/library version mismatch
The driver was updated while its old kernel module still runs. The machine needs a reboot.

[resumed]
The driver has lost the GPU, as happens when a laptop has slept. Reboot, or run
`sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm`.

[taken]
A GPU in exclusive-process mode serves one process, and this one is taken. Run no more ranks than
there are GPUs (NP=1), or wait for its other user. For jobs, set gpu_request = gpus-per-task in the
site file.

[prohibited]
The GPU's compute mode is Prohibited, so nothing may use it. On a cluster, use `make submit`.
Elsewhere, an administrator lifts it with `nvidia-smi -c DEFAULT`.

[wrong-arch]
The program was not built for this GPU. Set CUDA_ARCH to its compute capability, which `make doctor`
shows, or leave CUDA_ARCH out. Below 7.5, that needs CUDA 12.

[new-ptx]
The program has no machine code for this GPU, and its PTX is newer than the driver. Set CUDA_ARCH to
the GPU's compute capability, which `make doctor` shows.

[dropped-arch]
seen: Unsupported gpu architecture
This nvcc does not know the architecture in CUDA_ARCH. `nvcc --list-gpu-arch` shows what it has;
below 75, load CUDA 12.

[new-compiler]
seen: unsupported GNU version
seen: unsupported clang version
The host compiler is too new for this nvcc. Load an older one, or name it as in CXX=g++-13.

[no-cuda-library]
seen: error while loading shared libraries: libcu
A CUDA library that the program was built with cannot be found. Load the same CUDA module as for the
build; the site file's `modules` does that everywhere.

[no-mpi-library]
seen: error while loading shared libraries: libmpi
The MPI library that the program was built with cannot be found. Load the same MPI module as for the
build; the site file's `modules` does that everywhere.

[two-runtimes]
Two versions of CUDA meet in one program. Load only the CUDA module that your MPI was built with,
take other toolkits out of LD_LIBRARY_PATH, and run make again.

[two-mpis]
Two MPIs meet in one program. Load one MPI module only, and run make again.

[not-cuda-aware]
seen: errno = 14
seen: process_vm_readv failed (errno 14)
This MPI was probably given a device pointer, and has no CUDA support. Copy to the host first, or
load a CUDA-aware MPI. Cray MPICH needs MPICH_GPU_SUPPORT_ENABLED=1.

[no-gtl]
seen: GTL library is not linked
MPICH_GPU_SUPPORT_ENABLED=1 needs Cray's GTL library in the program. Load the GPU's craype-accel
module, and build with MPICXX=CC.

[crash-at-start]
seen: MPI crashed while it started
That was before your code ran, so the fault lies in this machine's MPI or Slurm. If it happens
again, run `make doctor`, and show its report to the administrators.

[wrong-launcher]
seen: An error occurred in MPI_Init
seen: Fatal error in internal_Init
seen: Fatal error in PMPI_Init
seen: Invalid MPI type
seen: Cannot create context for mpi/
The launcher does not belong to the MPI that the program was built with. Use that MPI's own mpiexec,
or give srun its plugin: --mpi=pmix for Open MPI, --mpi=pmi2 for MPICH (`srun --mpi=list` shows
them). Set it as `launcher` in the site file, or as MPIEXEC.

[task-binding]
seen: cuIpcOpenMemHandle
With GPUs bound to tasks, a rank cannot open its neighbour's GPU, which a CUDA-aware MPI needs. Add
--gpu-bind=none to the launcher, or ask for the GPUs with --gres.

[root]
seen: has detected an attempt to run as root
Open MPI's launcher refuses root. `make run` allows it; by hand, add --allow-run-as-root.

[slots]
seen: There are not enough slots available
Open MPI's launcher refuses more ranks than cores. `make run` allows it; by hand, add
--oversubscribe.

[more-tasks]
seen: More processors requested than permitted
NP is more than the job has tasks. Leave NP out, or ask for a job with that many: `make submit NP=`
or `make shell NP=`.

[counters]
seen: ERR_NVGPUCTRPERM
Only administrators may read the GPU's performance counters, which ncu needs. They lift that with
the driver option NVreg_RestrictProfilingToAdminUsers=0.

[bad-queue]
seen: nvalid partition
seen: No partition specified
seen: Invalid account
seen: Invalid qos
seen: reservation is invalid
seen: Access denied to requested reservation
seen: Invalid feature specification
Slurm does not accept this partition, account, QOS, reservation or constraint. Correct it in the
site file; `make doctor DRAFT=my.conf` drafts one from what the cluster offers.

[no-such-cluster]
seen: can't be reached now, or it is an invalid entry
Slurm cannot reach the cluster that --clusters, SBATCH_CLUSTERS or SLURM_CLUSTERS names.
`sacctmgr list clusters` shows what there is.

[no-such-node]
seen: Requested node configuration is not available
seen: Invalid generic resource
seen: Node count specification invalid
The partition has no such nodes. Ask for fewer NODES or GPUS (which count for each node), or name a
partition with GPUs in the site file. `sinfo -o '%P %D %G %f'` shows what there is.
)causes"
