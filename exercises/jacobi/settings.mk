jacobi.ranks := 3
jacobi.scaling := strong

# The linker sends this call to technique.cpp.
jacobi.wrap := relax
