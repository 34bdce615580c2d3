# The test program and what it runs. Included by common/make/build.mk.
.PHONY: tests

# Catch2 3 is a library. Version 2 is a header, and support/catch.hpp bridges the two.
from_setup := $(wildcard .lab/env/include/catch2 .lab/env/include/nlohmann)
test_flags := -Itests -I. $(if $(from_setup),-idirafter .lab/env/include)
catch_3 = $(shell $(MPICXX) $(test_flags) -E -x c++ -include catch2/catch_version_macros.hpp /dev/null >/dev/null 2>&1 && echo yes)
catch_libraries = $(if $(catch_3),-lCatch2Main -lCatch2) \
  $(if $(wildcard .lab/env/include/catch2),-L.lab/env/lib -Xlinker -rpath="$$PWD/.lab/env/lib")

test_objects := $(call objects_of,$(foreach folder,support unit end_to_end gpu,tests/$(folder)/*.cpp))
$(test_objects): local_flags := $(subst -idirafter ,-Xcompiler -idirafter$(comma),$(test_flags)) -Xcompiler -O0

$(out)/tests/tests: $(test_objects) $(library) \
    $(call objects_of,tools/starter/starter.cpp exercises/mpicublas/product.cpp)
	$(link) $(catch_libraries)

drill := $(out)/tests/drill/drill
$(drill): $(call objects_of,tests/drill/*.cpp) $(library)
	$(link)

tests: $(out)/tests/tests $(drill) solutions $(fresh_starters)
	@:
