# The course, and where things are. Paths are relative to the root, so its own may hold spaces.
BUILD ?= build
BACKEND ?= gpu
ifneq ($(BACKEND),gpu)
  $(error BACKEND is "$(BACKEND)", and the only back end is gpu)
endif
out := $(BUILD)/$(BACKEND)

course := $(shell awk '{ print $$1 }' $(ROOT)/exercises/course.txt)

# A settings.mk may set NAME.ranks (the default NP), NAME.libraries and NAME.wrap.
include $(wildcard $(course:%=$(ROOT)/exercises/%/settings.mk))
