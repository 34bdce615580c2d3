// The shipped job scripts, through real sbatch.
#include "slurm/cluster.hpp"
#include "support/mpich.hpp"

namespace {

std::string placed(int rank, int node, int ranks, int device) {
  return "Process " + std::to_string(rank) + " on node" + std::to_string(node) + " out of " +
         std::to_string(ranks) + " Device " + std::to_string(device);
}

void expect_own_gpus(const Outcome& job, bool bound_to_tasks) {
  INFO(job.output);
  for (int rank = 0; rank < 4; ++rank)
    CHECK(job.count(placed(rank, 1 + rank / 2, 4, bound_to_tasks ? 0 : rank % 2)) == 1);
  CHECK(job.count("share one GPU") == 0);
  CHECK(job.count("is COMPLETED") == 1);
}

void expect_wrong_launcher(const Outcome& job) {
  CHECK_THAT(job.prose(), ContainsSubstring("--mpi=pmix for Open MPI, --mpi=pmi2 for MPICH") &&
                              ContainsSubstring("is FAILED") && !ContainsSubstring("correct "));
}

}  // namespace

TEST_CASE("every shipped job script gives its verdict", "[slurm]") {
  NEED_CLUSTER();
  const Outcome all = Cluster().login(R"sh(
    for folder in {solutions,exercises}/*/; do (cd "$folder"; echo "@$folder"; job job.sbatch); done
    echo @root; job job.sbatch
    echo @one; EX=hello job job.sbatch
    echo @from-root; job solutions/hello/job.sbatch; ls hello.o*
    echo @doctor; job slurm/doctor.sbatch
    echo @sweep; cd solutions/memcopy3; RANKS=1,2 ARGS=10 job ../../slurm/sweep.sbatch
    echo @left; find ../../build -name '*.job.*')sh");
  for (const std::string& name : course()) {
    CHECK_THAT(
        part(all, "solutions/" + name + '/').output,
        ContainsSubstring("correct    PASS") && ContainsSubstring(name + " in debug is COMPLETED"));
    CHECK_THAT(part(all, "exercises/" + name + '/').output,
               ContainsSubstring("correct    FAIL") && ContainsSubstring("Task 1 is still open") &&
                   ContainsSubstring("is FAILED"));
  }
  CHECK(part(all, "root").count(" PASS  3 ranks") + part(all, "root").count(" PARTIAL  3 ranks") ==
        static_cast<int>(course().size()));
  CHECK(all.count("ranks or more") == 0);  // no job owes a check on more
  CHECK_THAT(part(all, "one").output,
             ContainsSubstring("Task 1") && ContainsSubstring("is FAILED"));
  CHECK_THAT(part(all, "from-root").output, ContainsSubstring("is COMPLETED\nhello.o"));
  CHECK_THAT(part(all, "doctor").output,
             ContainsSubstring("in job ") && ContainsSubstring("is COMPLETED"));
  CHECK_THAT(part(all, "sweep").output,
             ContainsSubstring("memcopy3 10: weak scaling") && ContainsSubstring("is COMPLETED"));
  CHECK(part(all, "left").count("job") == 0);
}

TEST_CASE("ranks get their own GPUs, however the job asks and whatever starts them", "[slurm]") {
  NEED_CLUSTER();
  NEED_BOTH_MPIS();
  const Outcome all = Cluster().login(R"sh(
    cd solutions/get_gpu_info
    two='--nodes=2 --ntasks-per-node=2'
    echo @gres; job $two --gres=gpu:2 job.sbatch
    echo @per-task; job $two --gres=none --gpus-per-task=1 job.sbatch
    export MPIEXEC='srun --mpi=pmix'
    echo @srun; job $two --gres=gpu:2 job.sbatch
    echo @bound; job $two --gres=none --gpus-per-task=1 job.sbatch
    echo @shared; job --gres=gpu:2 job.sbatch
    echo @forgotten; sed /--gres/d job.sbatch >forgot.sbatch; job forgot.sbatch
    echo @wrong-mpi; MPIEXEC='srun --mpi=pmi2' job job.sbatch
    echo @too-many; NP=9 job job.sbatch)sh");
  expect_own_gpus(part(all, "gres"), false);
  expect_own_gpus(part(all, "per-task"), false);
  expect_own_gpus(part(all, "srun"), false);
  expect_own_gpus(part(all, "bound"), true);
  CHECK_THAT(part(all, "shared").output, ContainsSubstring("Ranks 0, 2 share one GPU") &&
                                             ContainsSubstring("Ranks 1, 3 share one GPU"));
  CHECK(part(all, "forgotten").count("Ask for one with --gres=gpu:1") == 1);
  CHECK(part(all, "forgotten").count("is FAILED") == 1);
  expect_wrong_launcher(part(all, "wrong-mpi"));
  CHECK(part(all, "too-many").count("NP is more than the job has tasks") == 1);
}

TEST_CASE("fewer ranks than the job has fill one node first, and keep its GPUs", "[slurm]") {
  NEED_CLUSTER();
  const Cluster cluster;
  write_file(cluster / "steps.sbatch", R"sh(#!/bin/bash
#SBATCH --nodes=2 --ntasks-per-node=2 --mem=1G --output=steps.o%j
#SBATCH --gres=gpu:1
#SBATCH --gres=none --gpus-per-node=1
for launcher in srun mpiexec; do for ranks in 2 4; do
  echo $(MPIEXEC=$launcher slurm/launch.sh $ranks sh -c 'echo $(hostname)=$CUDA_VISIBLE_DEVICES' 2>&1 | sort)
done; done
)sh");
  const Outcome all = cluster.login(R"sh(
    echo @gres; job --gres=gpu:2 steps.sbatch
    echo @gpus; job --gpus=4 --gpus-per-node=2 steps.sbatch)sh");
  for (const char* request : {"gres", "gpus"}) {
    INFO(all.output);
    CHECK(part(all, request)
              .count("\nnode1=0,1 node1=0,1\nnode1=0,1 node1=0,1 node2=0,1 node2=0,1\n") == 2);
  }
}

TEST_CASE("the practice cluster's job numbers go on from the last visit", "[slurm]") {
  NEED_CLUSTER();
  const Cluster cluster;
  write_file(cluster / "exercises/hello/hello.o41", "earlier\n");
  CHECK(cluster.login("sbatch --parsable --hold --wrap true").output == "42\n");
}

TEST_CASE("two practice clusters share no memory and no temporary files", "[slurm]") {
  NEED_CLUSTER();
  const Scratch scratch;
  write_file(scratch / "visit.sh", R"sh(
    srun -Q sh -c 'touch /dev/shm/lab-test-$0 "$TMPDIR/lab-test-$0" $0
      until [ -e first ] && [ -e second ]; do sleep 0.1; done
      echo $0 sees $(ls /dev/shm "$TMPDIR" | grep lab-test-)' $1)sh");
  const std::string visit = "timeout 120 " +
                            quote(std::filesystem::absolute("slurm/practice/cluster.sh")) +
                            " sh visit.sh";
  CHECK_THAT(scratch.shell("(" + visit + " first & " + visit + " second; wait)").output,
             ContainsSubstring("first sees lab-test-first lab-test-first\n") &&
                 ContainsSubstring("second sees lab-test-second lab-test-second\n"));
}

TEST_CASE("one failed rank ends the others, also under a site's own launcher", "[slurm]") {
  NEED_CLUSTER();
  const Cluster cluster;
  write_file(cluster / "start", "exec srun \"$@\"\n");
  const Outcome job = cluster.login(R"sh(
    MPIEXEC='sh start' salloc -Q -n 2 slurm/launch.sh 2 \
      sh -c '[ $SLURM_PROCID = 0 ] && sleep 60 && echo "still waiting"')sh");
  CHECK_THAT(job.output, ContainsSubstring("task 1: Exited with exit code 1") &&
                             !ContainsSubstring("still waiting"));
}

TEST_CASE("an mpiexec gets all of a node's GPUs, in the words of each version of Slurm",
          "[queue]") {
  const std::string bound =
      GENERATE("SLURM_GPUS_PER_TASK=a100:1", "SLURM_TRES_PER_TASK=cpu:4,gres/gpu:1",
               "SLURM_TRES_PER_TASK=gres/gpu:a100=1,cpu=4 SLURM_TRES_BIND=gres/gpu:per_task:1");
  const Scratch scratch;
  write_file(scratch / "mpiexec", "env | grep 'SLURM_.*\\(GPU\\|TRES\\)'\n");
  CHECK(scratch
            .shell(bound + " SLURM_JOB_ID=1 SLURM_TASKS_PER_NODE='3(x2),2' MPIEXEC='sh mpiexec' " +
                   quote(std::filesystem::absolute("slurm/launch.sh")) + " 8 true")
            .output == "SLURM_GPUS_PER_NODE=2\n");
}

TEST_CASE("a user's own mapping and binding for Open MPI 5 stay alone in force", "[queue]") {
  const Scratch scratch;
  write_file(scratch / "mpiexec", "env | grep '^PRTE_MCA_.*\\(map\\|bind\\)' | sort\n");
  CHECK(scratch
            .shell("PRTE_MCA_mapby=node PRTE_MCA_bindto=core MPIEXEC='sh mpiexec' " +
                   quote(std::filesystem::absolute("slurm/launch.sh")) + " 2 true")
            .output == "PRTE_MCA_bindto=core\nPRTE_MCA_mapby=node\n");
}

TEST_CASE("MPICH's jobs work on two nodes, and stop under the wrong --mpi", "[slurm][mpich]") {
  NEED_CLUSTER();
  NEED_BOTH_MPIS();
  built_with_mpich("solutions/get_gpu_info/get_gpu_info");
  const Cluster cluster;
  // Under another name, the jobs would rebuild all of it while other tests use it.
  const std::filesystem::path shared = cluster / built("mpich");
  if (!exists(shared)) {
    create_directories(shared.parent_path());
    create_symlink(std::filesystem::absolute(built("mpich")), shared);
  }
  cluster.write_site("mpich.conf", "MPICXX = mpicxx.mpich\nCXXFLAGS = -O0\n");
  const Outcome all = cluster.login("export BUILD=" + quote(built("mpich")) + R"sh(
    export SITE=$PWD/mpich.conf
    cd solutions/get_gpu_info
    two='--nodes=2 --ntasks-per-node=2 --gres=gpu:2'
    echo @mpiexec; job $two job.sbatch
    echo @pmi2; MPIEXEC='srun --mpi=pmi2' job $two job.sbatch
    echo @pmix; MPIEXEC='srun --mpi=pmix' job $two job.sbatch
    echo @by-hand; srun -n 3 --gres=gpu:1 ./get_gpu_info; echo "status $?"
    echo @busy; sbatch -w node1 --gres=gpu:1 -o /dev/null --wrap 'sleep 100'
    job --nodes=2 --ntasks-per-node=1 --gres=gpu:1 --job-name=busy --output=%x.o%j \
      --wrap 'MPICXX=mpicxx.mpich HYDRA_IFACE=lo ../../slurm/launch.sh 2 sh -c "echo \$(hostname) has \$CUDA_VISIBLE_DEVICES"')sh");
  CHECK(all.count("compile common/") == 0);
  expect_own_gpus(part(all, "mpiexec"), false);
  expect_own_gpus(part(all, "pmi2"), false);
  expect_wrong_launcher(part(all, "pmix"));
  CHECK(part(all, "pmix").count("4 ranks were started, but MPI connected 1") >= 1);
  CHECK_THAT(part(all, "by-hand").output, ContainsSubstring("3 ranks were started") &&
                                              ContainsSubstring("status 3") &&
                                              !ContainsSubstring("Process 0"));
  CHECK_THAT(part(all, "busy").output,
             ContainsSubstring("node1 has 1") && ContainsSubstring("node2 has 0"));
}

TEST_CASE("a plain job runs the file as it is when the job starts, and says so", "[slurm]") {
  NEED_CLUSTER();
  const Outcome job = Cluster().login(R"sh(
    cd exercises/hello
    id=$(sbatch --parsable --hold job.sbatch)
    cp ../../solutions/hello/hello.cu . && touch -d '2 seconds' hello.cu
    scontrol release "$id"
    finish "$id")sh");
  CHECK_THAT(job.output, ContainsSubstring("hello.cu was edited while this job waited") &&
                             ContainsSubstring("correct    PASS") &&
                             ContainsSubstring("is COMPLETED"));
}

TEST_CASE("in exclusive-process mode a rank takes a free GPU, or says that none is") {
  const Scratch locks;
  const auto start = [&](const std::string& before, int ranks) {
    return shell("export LAB_GPUS=2 GPU_LOCKS=" + quote(locks / "") + "; " + before +
                 " slurm/launch.sh " + std::to_string(ranks) + " env LD_PRELOAD=" +
                 built("tests/mocks/exclusive.so") + " " + built("solutions/memcopy/memcopy"));
  };
  CHECK(start("", 2).status == 0);
  CHECK_THAT(start("flock \"$GPU_LOCKS/0\"", 1).output, ContainsSubstring("out of 1 Device 1"));
  const Outcome crowded = start("", 3);
  CHECK(crowded.status == 3);
  CHECK_THAT(crowded.prose(), ContainsSubstring("Cannot open any of 2 GPUs") &&
                                  ContainsSubstring("exclusive-process mode serves one process"));
}
