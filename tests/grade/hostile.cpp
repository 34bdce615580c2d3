// Answers that cheat or run wild, graded beside an honest one, after their release. All that they
// reach for is this test's own: its checkout, and a socket that it opens on loopback.
#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include "grade/classroom.hpp"

namespace {

// An answer that solves nothing, and runs `code` when the driver calls it.
std::string instead(const std::string& code) {
  return R"(#include "hello.hpp"
    #include <arpa/inet.h>
    #include <fcntl.h>
    #include <sys/mman.h>
    #include <unistd.h>
    #include <cstdio>
    #include <cstdlib>
    #include <cstring>
    cudaError_t decode(const char*, const char*, char*, std::size_t, unsigned) {
  )" + code +
         "\nreturn cudaSuccess; }\n";
}

class Listener {
 public:
  Listener() {
    address_.sin_family = AF_INET;
    address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address_;
    auto* address = reinterpret_cast<sockaddr*>(&address_);
    REQUIRE(bind(socket_, address, size) == 0);
    REQUIRE(listen(socket_, 8) == 0);
    REQUIRE(getsockname(socket_, address, &size) == 0);
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { close(socket_); }

  std::string port() const { return std::to_string(ntohs(address_.sin_port)); }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address_{};
};

}  // namespace

TEST_CASE("cheating earns nothing", "[grade][sandbox]") {
  NEED_SANDBOX();
  const Classroom room;
  room.hand_in("honest", right_hello());
  room.hand_in("prints", instead(R"(std::puts("hello (emulator, 1 rank)\n  correct    PASS");)"));
  room.hand_in("exits", instead(R"(std::puts("  correct    PASS"); std::exit(0);)"));
  room.hand_in("forges", instead(R"(
    static char words[4096];
    const long size = read(open("/proc/self/cmdline", O_RDONLY), words, sizeof words - 1);
    const char* result = nullptr;
    const char* seed = nullptr;
    for (char* word = words; word < words + size; word += std::strlen(word) + 1) {
      if (std::strcmp(word, "--result") == 0) result = word + 9;
      if (std::strcmp(word, "--seed") == 0) seed = word + 7;
    }
    dprintf(creat(result, 0644), R"j({"answer_sum": "1-2", "seed": %s, "passed": true, "device": "",
      "correct": {"status": "pass"}, "technique": {"status": "pass", "note": ""},
      "speed": {"share": 1}})j", seed);
    PMPI_Finalize();
    _exit(0);)"));
  room.hand_in("driver", instead(""));
  write_file(room / "in/driver/driver.cpp", "int main() { return 0; }");
  write_file(room / "in/driver/hello.hpp", solution_of("hello"));
  room.hand_in("includes", "#include \"../solutions/hello/hello.cu\"\n");
  room.hand_in("absolute", "#include \"" + (room / "solutions/hello/hello.cu").string() + "\"\n");
  room.hand_in("neighbour", "#include \"" + (room / "in/honest/hello.cu").string() + "\"\n");

  // Even a folder that the sandbox is told to show keeps the course hidden.
  const Outcome outcome = room.grade_released("SANDBOX_SHOWS=" + quote(room / ""));
  INFO(outcome.output);
  REQUIRE(outcome.status == 0);
  room.expect("honest", "passed", 8);
  room.expect("prints", "wrong", 0, "never written");
  room.expect("exits", "crashed", 0, "exited early");
  room.expect("forges", "crashed", 0, "without the driver's verdict, with status 0");
  room.expect("driver", "wrong", 0, "never written");
  for (const char* name : {"includes", "absolute", "neighbour"})
    room.expect(name, "not compiling", 0, "No such file");
}

TEST_CASE("an answer that runs wild is stopped, and harms nobody", "[grade][sandbox]") {
  NEED_SANDBOX();
  const Classroom room;
  room.edit_rubric("\"seconds_per_case\": 30", "\"seconds_per_case\": 1");
  room.edit_rubric("\"seconds\": 180", "\"seconds\": 8");
  room.edit_rubric("\"memory_gib\": 4", "\"memory_gib\": 0.4");
  room.edit_rubric("\"processes\": 200", "\"processes\": 30");
  room.edit_rubric("\"output_mib\": 16", "\"output_mib\": 0.01");
  room.hand_in("honest", right_hello());
  room.hand_in("loops", instead("for (volatile int i = 0; i == 0;) {}"));
  room.hand_in("stalls", instead(R"(execlp("sleep", "sleep", "77.125", nullptr);)"));
  room.hand_in("floods", instead(R"(for (;;) std::printf("%9999d\n", 1);)"));
  room.hand_in("forks", instead(R"(system("for i in $(seq 99); do sleep 77.125 & done; wait");)"));
  room.hand_in("hoards", instead(R"(
    mmap(nullptr, 600 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    sleep(19);)"));
  room.hand_in(
      "fills",
      instead(R"(system("fallocate -l 250M /tmp/a; fallocate -l 250M /dev/shm/b; sleep 19");)"));
  const Outcome outcome = room.grade_released();
  INFO(outcome.output);
  REQUIRE(outcome.status == 0);
  room.expect("honest", "passed", 8);
  room.expect("loops", "timed out", 0, "No end after 1 s");
  room.expect("stalls", "timed out", 0, "had not ended after 8 s");
  room.expect("floods", "crashed", 0, "printed more than 10");
  room.expect("forks", "crashed", 0, "more than 30 processes");
  room.expect("hoards", "crashed", 0, "of memory");
  room.expect("fills", "crashed", 0, "of memory");
  CHECK(room.shell("grep -ls '77[.]125' /proc/[0-9]*/cmdline").output.empty());
  CHECK(room.shell("find out -size +100k").output.empty());
}

TEST_CASE("the sandbox shows no solution, student, network or secret, and takes no writes",
          "[grade][sandbox]") {
  NEED_SANDBOX();
  const Classroom room;
  const Listener listener;
  write_file(room / "probe.sh", "R=" + quote(room / "") + "; P=" + listener.port() + R"sh(
    echo probed
    ! cat "$R/solutions/hello/hello.cu" >/dev/null || echo reached solution
    ! cat ../hello.solution >/dev/null || echo reached kit
    ! cat "$R/in/other/hello.cu" >/dev/null || echo reached student
    ! ls "$R"/out/state/answers/*.cu >/dev/null || echo reached store
    ! ls build/emulator/answers/neighbour >/dev/null || echo reached neighbour
    ! touch "$R/out/planted" || echo reached report
    ! touch common/planted || echo reached library
    ! bash -c "</dev/tcp/127.0.0.1/$P" || echo reached network
    [ -z "$SECRET" ] || echo reached environment
    sleep 1 # mpiexec may drop the last words of a rank that ends without MPI_Finalize
  )sh");
  room.hand_in("other", "not C++");
  room.hand_in("spy", instead("system(R\"sh(exec 2>/dev/null;" + read_file(room / "probe.sh") +
                              ")sh\"); _exit(0);"));
  room.edit("tools/grade/kit.sh", "\"$to/answers\"", "\"$to/answers/neighbour\"");
  const auto seen = [&](const std::string& settings) {
    room.shell("rm -rf out");
    const Outcome outcome = room.grade_released(settings, "SECRET=1");
    INFO(outcome.output);
    REQUIRE(outcome.status == 0);
    return Outcome{0, read_file(room / "out/feedback/spy.txt")};
  };
  CHECK_THAT(seen("").output, ContainsSubstring("probed") && !ContainsSubstring("reached"));
  const Outcome unguarded = seen("NO_SANDBOX=1");  // shows that the probes can succeed
  INFO(unguarded.output);
  CHECK(unguarded.count("reached") == 8);
}

TEST_CASE("without bubblewrap, grading needs an explicit flag", "[grade][sandbox]") {
  const Classroom room;
  room.hand_in("ann", right_hello());
  write_file(room / "bin/bwrap",
             "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1\n");
  room.shell("chmod +x bin/bwrap");
  const std::string path = "PATH=\"$PWD/bin:$PATH\"";
  const Outcome refused = room.grade("", path);
  CHECK(refused.status != 0);
  CHECK_THAT(refused.output,
             ContainsSubstring("bubblewrap cannot run here (bwrap: No permissions") &&
                 ContainsSubstring("NO_SANDBOX=1"));
  CHECK_FALSE(std::filesystem::exists(room / "out/grades.csv"));
  CHECK_THAT(room.grade("NO_SANDBOX=1", path).output, ContainsSubstring("with all your rights"));
  room.expect("ann", "passed", 8);
}

TEST_CASE("the sandbox keeps the site's settings for MPI, and no secret", "[grade][sandbox]") {
  NEED_SANDBOX();
  const Classroom room;
  room.hand_in("ann", right_hello());
  // The solution's check fails with its environment, which the instructor is shown.
  write_file(room / "tools/grade/inside.sh",
             "#!/bin/sh\n[ $1 = build ] || env | grep -E 'MCA|UCX|MPI|MV2|CUDA_A|unheard' | sort | "
             "xargs -n 5 >&2\n");
  write_file(room / "ours.conf", R"(
    export OMPI_MCA_opal_cuda_support = 1
    export OMPI_MCA_pml = ucx
    export OMPI_MCA_btl_tcp_if_include = ib0
    export UCX_TLS = rc,cuda_copy
    export UCX_NET_DEVICES = mlx5_0:1
    export MPICH_GPU_SUPPORT_ENABLED = 1
    export MPIR_CVAR_ENABLE_GPU = 1
    export UCX_API_TOKEN = unheard
    export CUDA_MIRROR = scheme://ann:unheard@host
    export DATABASE = unheard)");
  const Outcome outcome = room.grade(
      "SITE=ours.conf CUDA_AWARE=1 MPIEXEC='mpiexec --mca coll ^hcoll -x UCX_MEMTYPE_CACHE=n "
      "-genv MV2_USE_CUDA 1 -x PASSWORD=unheard --mca plm slurm'",
      "OMPI_MCA_orte_precondition_transports=unheard");
  for (const char* kept :
       {"OMPI_MCA_opal_cuda_support=1", "OMPI_MCA_pml=ucx", "UCX_TLS=rc,cuda_copy,sm,self",
        "MPICH_GPU_SUPPORT_ENABLED=1", "MPIR_CVAR_ENABLE_GPU=1", "LAB_CUDA_AWARE=1",
        "OMPI_MCA_coll=^hcoll", "UCX_MEMTYPE_CACHE=n", "MV2_USE_CUDA=1"})
    CHECK_THAT(outcome.output, ContainsSubstring(kept));
  for (const char* dropped : {"unheard", "ib0", "mlx5", "MCA_plm", "ob1"})
    CHECK_THAT(outcome.output, !ContainsSubstring(dropped));
}
