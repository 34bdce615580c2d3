newton_overlap.ranks := 3

# The linker sends these calls to device_usage.cpp.
newton_overlap.wrap := cudaMalloc cudaMallocAsync cudaMallocManaged cudaFree cudaFreeAsync
