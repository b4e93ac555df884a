// Runs the program under test as a user would, and reads what it says.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "harness/errors.hpp"
#include "testing/temporary_folder.hpp"

namespace gpulab::testing {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using Arguments = std::vector<std::string>;
using Json = nlohmann::json;

// cmake/tests.cmake defines these two for each program.
std::string program_path();
std::string data_file(const std::string& name);

struct Outcome {
  // The runs of the record on standard output.
  Json runs() const { return Json::parse(out).at("runs"); }

  int exit_code = 0;  // negative for a signal
  std::string out;
  std::string err;
};

// `prefix` stands before the program in the command: {"env", "NAME=VALUE"}, say.
Outcome run(const Arguments& arguments, const Arguments& prefix = {});

Arguments operator+(Arguments first, const Arguments& second);

// Expects exit code 2 and no table, and returns the message.
std::string refusal(const Arguments& arguments);

// The message of the Error that `action` throws. If it throws none, the test fails.
template <class Error, class Action>
std::string message_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return "";
}

}  // namespace gpulab::testing
