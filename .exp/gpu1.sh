export CUDA_ARCH=90 LIBRARY_PATH=$PWD/.exp/boost:$LIBRARY_PATH LD_LIBRARY_PATH=$PWD/.exp/boost:$LD_LIBRARY_PATH
t() { echo "-- $SECONDS s"; }
timeout 80 make -s -k -j12 -f common/make/build.mk BACKEND=emulator tests 2>&1 | grep -E 'error|Error|undefined' | head &
timeout 80 make -s -k -j8 -f common/make/build.mk BACKEND=gpu tests 2>&1 | grep -E 'error|Error|undefined' | head; wait; t

timeout 10 build/gpu/tests/conformance/threads > $OUT/threads.txt; cp $OUT/threads.txt tests/conformance/
LAB_HAS_NVCC=gpu timeout 250 build/emulator/tests/tests -d yes '[gpu]' 2>&1 | grep -v -E '^(---|\.\.\.|$)' | cut -c1-200 | head -120; t
timeout 20 make check EX=memcopy3 ANSWER=.exp/m/memcopy3.kernel_in_the_default_stream.cu;  timeout 20 make check EX=mpicublas SOLUTION=1; t
