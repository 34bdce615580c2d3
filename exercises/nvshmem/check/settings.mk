nvshmem.ranks := 3
nvshmem.scaling := strong
nvshmem.libraries := -lnvshmem
nvshmem.bench_with := jacobi

# As it starts, NVSHMEM asks CUDA about kernels that are not there for this GPU.
nvshmem.sanitizer := --report-api-errors no
