# Commands for those who work on the course itself.
.PHONY: setup test lint format starters

setup: ## install what is missing for the course, its tests and its linters
	@$(setup) course test mpich lint

test: ## set up what is missing, then run the tests: [TESTS=name or tag]
	@$(setup) course test
	+@$(build) tests
	@MAKEFLAGS= BUILD=$(BUILD) $(out)/tests/tests $${TESTS:+"$$TESTS"}

lint: ## check the layout, the code, the scripts and the starters
	@$(setup) course test lint
	+@$(build) lint

format: ## lay out all C++ and CUDA files apart from the starters
	@$(setup) lint
	+@$(build) format

starters: ## generate the starters from the solutions; a file that differs is kept in .lab/saved
	+@$(build) starters
