// Doctor on job scripts.
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace {

Outcome doctor_on_script(const std::string& text) {
  const Scratch scratch;
  write_file(scratch / "my job.sh", text);
  return shell("make doctor SCRIPT=" + quote(scratch / "my job.sh"));
}

const std::string start = "#!/bin/bash\n#SBATCH --gres=gpu:1\n";

}  // namespace

TEST_CASE("doctor finds what Slurm rejects or ignores in a script", "[doctor]") {
  const auto [text, words] = GENERATE(table<std::string, std::string>({
      {"#!/bin/bash\r\n#SBATCH --gres=gpu:1\r\nmake\r\n", "has DOS line ends"},
      {"\xef\xbb\xbf" + start, "byte order mark"},
      {"\n" + start, "does not start with #!"},
      {"", "does not start with #!"},
      {start + "\nmodule load cuda\n#SBATCH -N 2\n", "job.sh:5: Slurm ignores this #SBATCH line"},
      {start + " #SBATCH -N 2\n", "job.sh:3: Slurm takes this line for a comment"},
      {start + "#sbatch -N 2\n", "in capitals"},
      {start + "#SBATCH –nodes=2\n", "a long dash"},
      {start + "#SBATCH -A $PROJECT\n", "does not expand $"},
      {start + "#SBATCH --output=logs/%j.out\n", "there is no folder logs/"},
  }));
  const Outcome outcome = doctor_on_script(text);
  INFO(outcome.output);
  CHECK(outcome.status != 0);
  CHECK(outcome.count("PROBLEM") == 1);
  CHECK_THAT(outcome.prose(), ContainsSubstring(words));
}

TEST_CASE("doctor passes a sound script, and notes one without a GPU", "[doctor]") {
  CHECK(doctor_on_script(start + "##SBATCH -N 2\n\n#SBATCH -o ./out # costs $1\nsbatch -N 2 next\n")
            .output == "No problem found.\n");
  const Outcome outcome = doctor_on_script("#!/bin/sh\n# SBATCH --gres=gpu:1\nmake\n");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output,
             ContainsSubstring("asks for no GPU") && ContainsSubstring("for a comment"));
}
