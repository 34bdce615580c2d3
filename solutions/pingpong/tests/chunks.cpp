// What the check says of a message that lacks a part.
#include "support/checkout.hpp"
#include "support/corpus.hpp"

// A busy GPU gives the same message when one slot is sent before its copy has ended.
TEST_CASE("a whole chunk that is missing is not blamed on an offset", "[corpus]") {
  const Checkout tree;
  for (const std::string missing : {"0", "1"}) {
    std::string answer = solution_of("pingpong");
    answer.insert(answer.find("CUDA_CHECK(cudaMemcpyAsync(slot.host"),
                  "if (chunks == 1 || turn != " + missing + ") ");
    write_file(tree / "answer.cu", answer);
    const Outcome outcome = tree.make("check EX=pingpong BACKEND=emulator ANSWER=answer.cu");
    CHECK_THAT(outcome.prose(), ContainsSubstring("A copy or a message is missing, or MPI got"));
  }
}
