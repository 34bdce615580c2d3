#!/usr/bin/env bash
# build.sh BUILD
# Builds BUILD/host/trace, which turns a recording into its views.
exec common/make/host_program.sh "$1/host/trace" tools/trace/*.cpp common/timeline/{timeline,overlap}.cpp \
  common/text/*.cpp
