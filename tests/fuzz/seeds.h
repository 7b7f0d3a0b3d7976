#pragma once

#include <string>
#include <vector>

namespace atomlens::fuzz {

std::vector<std::string> expressionSeeds();
std::vector<std::string> settingSeeds();
std::vector<std::string> sassSeeds();
std::vector<std::string> keySeeds();
std::vector<std::string> studySeeds();
std::vector<std::string> protocolSeeds();
std::vector<std::string> lessonSeeds();

}  // namespace atomlens::fuzz
