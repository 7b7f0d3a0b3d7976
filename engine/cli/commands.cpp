#include <array>

#include "base/lists.h"
#include "cli/command.h"

namespace atomlens::cli {

// Each is defined in its own *_command.cpp.
std::unique_ptr<Command> makePredictCommand();
std::unique_ptr<Command> makeCalibrateCommand();
std::unique_ptr<Command> makeGpusCommand();
std::unique_ptr<Command> makeSweepCommand();
std::unique_ptr<Command> makeCompareCommand();
std::unique_ptr<Command> makeInspectCommand();
std::unique_ptr<Command> makeLessonCommand();
std::unique_ptr<Command> makeRaceCommand();
std::unique_ptr<Command> makeCompileCommand();
std::unique_ptr<Command> makeRecordCommand();
std::unique_ptr<Command> makeDoctorCommand();
std::unique_ptr<Command> makeRunCommand();
std::unique_ptr<Command> makeSassCommand();
std::unique_ptr<Command> makeServeCommand();
std::unique_ptr<Command> makeShowCommand();
std::unique_ptr<Command> makeTraceCommand();

std::vector<std::unique_ptr<Command>> allCommands() {
  return mapped(
      std::array{makePredictCommand, makeGpusCommand, makeCalibrateCommand, makeRunCommand,
                 makeSassCommand, makeShowCommand, makeTraceCommand, makeInspectCommand,
                 makeSweepCommand, makeCompareCommand, makeLessonCommand, makeRaceCommand,
                 makeCompileCommand, makeRecordCommand, makeDoctorCommand, makeServeCommand},
      [](auto make) { return make(); });
}

}  // namespace atomlens::cli
