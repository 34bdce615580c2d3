#!/usr/bin/env bash
# build.sh BUILD
# Builds BUILD/host/doctor, which judges facts and job scripts.
exec common/make/host_program.sh "$1/host/doctor" tools/doctor/judge/*.cpp common/causes/causes.cpp \
  common/text/format.cpp
