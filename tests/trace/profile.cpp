// `make profile`. Without a GPU, scripts stand in for the tools and for the program.
#include "support/checkout.hpp"

namespace {

Outcome profile_with(const Checkout& tree, const std::string& tool, const std::string& program,
                     const std::string& script) {
  std::filesystem::create_directory(tree / "bin");
  write_file(tree / "bin" / program, "#!/bin/bash\n" + script);
  return tree.shell(
      "chmod +x bin/* && PATH=$PWD/bin:$PATH LAB_USER_FOLDER=. LAB_NVCC= LAB_PROGRAM=bin/program "
      "ARGS='1 $x' LAB_TOOL=" +
      tool + " tools/profile/profile.sh solutions/hello 2 gpu");
}

}  // namespace

TEST_CASE("a profiler gets a file for each host and rank, and the way to open it", "[profile]") {
  const Checkout tree;
  const std::string host = shell("printf %s \"$(hostname -s)\"").output;
  const std::string writes_its_words = R"sh(words=$*
    until [[ $1 =~ ^--(output|export|log-file)$ ]]; do shift; done
    echo "SUMMARY $words" >"$2")sh";
  for (const auto& [tool, program, suffix, viewer] :
       {std::tuple{"nsys", "nsys", "", "nsys-ui "},
        {"ncu", "ncu", "", "ncu-ui "},
        {"sanitizer", "compute-sanitizer", ".txt", "less "}}) {
    const Outcome outcome = profile_with(tree, tool, program, writes_its_words);
    const std::string stem = "solutions/hello/" + (tool + (".1/" + host)) + ".rank";
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.output, ContainsSubstring(viewer + stem + '0'));
    CHECK_THAT(read_file(tree / (stem + '1' + suffix)), ContainsSubstring(" bin/program 1 $x\n"));
  }

  CHECK_THAT(profile_with(tree, "TAU", "tau_exec", R"(: >"$PROFILEDIR/profile.$$.0.0")").output,
             ContainsSubstring("paraprof solutions/hello/tau.1\n"));
  write_file(tree / "bin/program", R"(#!/bin/sh
    mkdir -p "$SCOREP_EXPERIMENT_DIRECTORY" && echo "$LD_PRELOAD" >"$SCOREP_EXPERIMENT_DIRECTORY/profile.cubex")");
  CHECK_THAT(profile_with(tree, "scorep", "scorep-preload-init", "echo libm.so.6").output,
             ContainsSubstring("cube solutions/hello/scorep.1/results/profile.cubex\n"));
  CHECK(read_file(tree / "solutions/hello/scorep.1/results/profile.cubex") == "libm.so.6\n");

  const Outcome denied =
      profile_with(tree, "ncu", "ncu", "echo ==ERROR== ERR_NVGPUCTRPERM >&2; exit 1");
  CHECK(denied.status != 0);
  CHECK_THAT(denied.prose(), ContainsSubstring("NVreg_RestrictProfilingToAdminUsers") &&
                                 ContainsSubstring("ncu wrote no file"));

  const auto refusal = [&](const std::string& words) {
    const Outcome outcome =
        tree.make("profile EX=hello BACKEND=emulator " + words, "PATH=$PWD/bin:$PATH");
    CHECK(outcome.status != 0);
    return outcome.prose();
  };
  CHECK_THAT(refusal(""), ContainsSubstring("TOOL must be nsys, ncu, sanitizer, tau or scorep."));
  CHECK_THAT(refusal("TOOL='nvprof;x'"), ContainsSubstring("not \"nvprof;x\""));
  CHECK_THAT(refusal("TOOL=nsys"), ContainsSubstring("nsys needs a GPU"));
  std::filesystem::remove(tree / "bin/tau_exec");
  if (shell("command -v tau_exec").status != 0)
    CHECK_THAT(refusal("TOOL=tau"),
               ContainsSubstring("There is no tau_exec on PATH. It comes with TAU."));
}

TEST_CASE("TAU gets the select file, and its summary leaves out the helper threads", "[profile]") {
  const Checkout tree;
  write_file(tree / "my (list).tau",
             "BEGIN_EXCLUDE_LIST\r\nrandom_#\r\nunseen\r\nEND_EXCLUDE_LIST\r\n");
  const std::string tau = R"sh(cd "$PROFILEDIR"; echo "$TAU_PLUGINS_PATH $TAU_PLUGINS" >../given
    rank=${OMPI_COMM_WORLD_RANK:-$PMI_RANK}
    printf '"%s" %s 0 %s 9 0 GROUP="TAU_USER"\n' '.TAU application' 1 9000 'MPI_Wait()  ' 60 2500 \
      'random_numbers [THROTTLED]' 100001 1.5E3 >profile.$rank.0.0
    printf '"%s" %s 0 %s 9 0 GROUP="TAU_USER"\n' '[PTHREAD] __UNKNOWN__' 1 8000 'push(int*)' 30 250 |
      tee profile.$rank.0.1 >profile.$rank.0.12)sh";
  const std::string select = "tau LAB_SELECT=\"$PWD/my (list).tau\"";
  CHECK_THAT(profile_with(tree, select, "tau_exec", tau).output,
             ContainsSubstring("Set TAU_PLUGINS_PATH to its folder."));

  write_file(tree / "lib/shared-cupti/libTAU-filter-plugin.so", "");
  const Outcome outcome = profile_with(tree, select, "tau_exec", tau);
  INFO(outcome.output);
  CHECK_THAT(
      read_file(tree / "solutions/hello/given"),
      ContainsSubstring("lib/shared-cupti libTAU-filter-plugin.so(solutions/hello/tau.1/.select)"));
  CHECK(outcome.count("6 profiles") == 1);
  CHECK(outcome.count("2.500 ms       60 calls  MPI_Wait()\n") == 2);
  CHECK(outcome.count("0.500 ms       60 calls  push(int*)\n") == 2);
  CHECK(outcome.count("PTHREAD") + outcome.count(".TAU application") == 0);
  CHECK(outcome.count("although the select file excludes it") == 1);
}

TEST_CASE("a trace and a profile fail when the answer does", "[profile][trace]") {
  const Checkout tree;
  for (const std::string name : {"memcopy3", "pic ARGS=--plain"}) {
    const Outcome trace = tree.make("trace BACKEND=emulator EX=" + name);
    CHECK(trace.status != 0);
    CHECK_THAT(trace.output,
               ContainsSubstring("That run failed.") && ContainsSubstring("timeline.html"));
  }

  INFO("also under a profiler that keeps the program's status to itself");
  const auto status_of = [&](const std::string& program) {
    write_file(tree / "bin/program", "#!/bin/sh\nexec build/emulator/" + program + " 4 2\n");
    return profile_with(tree, "nsys", "nsys", R"(: >"$4"; "$5"; exit 0)").status;
  };
  CHECK(status_of("exercises/memcopy3/memcopy3") == 1);
  CHECK(status_of("solutions/memcopy3/memcopy3") == 0);
}

TEST_CASE("on a GPU, the sanitizer runs, and technique is not judged without CUPTI",
          "[gpu][profile]") {
  NEED_GPU();
  const Checkout tree;
  write_file(tree / "libcupti.so.12", "");
  write_file(tree / "libcupti.so.13", "");
  CHECK_THAT(tree.make("check EX=hello SOLUTION=1", "LD_LIBRARY_PATH=$PWD:$LD_LIBRARY_PATH").output,
             ContainsSubstring("technique  not judged: CUPTI's library"));

  const Outcome outcome = tree.make("profile EX=hello SOLUTION=1 TOOL=sanitizer NP=2 ARGS=--check");
  if (outcome.count("There is no compute-sanitizer") > 0)
    SKIP("this machine has no compute-sanitizer");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output, ContainsSubstring("technique  not judged: another profiler") &&
                                 ContainsSubstring("rank1.txt:========= ERROR SUMMARY: 0 errors"));
}
