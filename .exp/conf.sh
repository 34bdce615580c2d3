export CUDA_ARCH=90 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
mkdir -p /tmp/c
for f in tests/conformance/*.cu; do n=$(basename $f .cu); nvcc -ccbin mpicxx -DOMPI_SKIP_MPICXX -arch=sm_90 --extended-lambda -O2 $f -o /tmp/c/$n $([ $n = libraries ] && echo -lcublas) & done
timeout 60 make -s -j16 -f common/make/build.mk solutions >/dev/null
wait
for f in tests/conformance/*.cu; do n=$(basename $f .cu); echo "== $n"; l=; [ $n = ranks ] && l="slurm/launch.sh 3"; timeout 15 $l /tmp/c/$n >$OUT/$n.txt; echo rc $?; cat $OUT/$n.txt | cut -c1-200 | head -$([ $n = errors ] && echo 0 || echo 30); done
ls /usr/include/boost/context/fiber.hpp /usr/include/x86_64-linux-gnu/cblas.h; grep 'define BOOST_VERSION' /usr/include/boost/version.hpp; which addr2line
timeout 40 make demo
