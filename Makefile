# MPI+CUDA Lab. `make help` lists the commands.
ROOT := .
include common/make/commands.mk
