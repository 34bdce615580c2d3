jacobi.ranks := 3
jacobi.scaling := strong

# The linker sends these calls to technique.cpp.
jacobi.wrap := relax relax_edges cudaStreamCreateWithPriority
