#include "service/key_transfer.h"

#include <cctype>
#include <istream>

#include "base/json_fields.h"
#include "records/result_json.h"

namespace atomlens::protocol {
namespace {

constexpr std::array<std::string_view, 3> kValueForms = {"f64", "i64", "u64"};

}  // namespace

Keys receiveKeys(std::istream& stream) {
  try {
    std::size_t bytes = 0;
    std::string line;
    std::getline(stream >> bytes, line);
    const Json json = Json::parse(line);
    auto keys = std::make_shared<KeySet>(fromJson<KeySet>(json.at("keys")));
    keys->keyBytes = std::min(numberAt<unsigned>(json, "key_bytes", 1), 4U);
    keys->packed.resize(std::size_t{keys->count} * keys->keyBytes);
    Fields{&json}["value_form"].holdsOneOf(keys->valueForm, kValueForms);
    keys->valueBits.resize(keys->valueCount());
    stream.read(keys->packed.data(), std::ssize(keys->packed));
    stream.read(reinterpret_cast<char*>(keys->valueBits.data()), std::ssize(keys->valueBits) * 8);
    if (stream && bytes == keys->packed.size() + keys->valueBits.size() * 8) return {keys};
  } catch (const std::exception&) {
  }
  throw Error(ErrorKind::Failed, "The keys did not arrive whole.");
}

std::string encodeKeys(const KeySet& keys) {
  const auto values = std::as_bytes(std::span(keys.valueBits));
  const std::size_t bytes = keys.packed.size() + values.size();
  std::string message =
      std::to_string(bytes) +
      jsonText({{"key_bytes", keys.keyBytes},
                {"keys", toJson(keys)},
                {"value_form", kValueForms.at(static_cast<std::size_t>(keys.valueForm))}}) +
      "\n";
  message.reserve(message.size() + bytes);
  return std::move(message.append(keys.packed)
                       .append(reinterpret_cast<const char*>(values.data()), values.size()));
}

std::optional<Request> readRequest(std::istream& stream, Keys& keys) {
  while (std::isdigit(stream.peek())) keys = receiveKeys(stream);
  std::string line;
  if (!std::getline(stream, line)) return {};
  Request request = decodeRequest(line);
  const auto attach = [&](Experiment& experiment) {
    if (experiment.keys == keys) experiment.keys = keys;
  };
  if (auto* run = std::get_if<Run>(&request)) std::ranges::for_each(run->experiments, attach);
  if (auto* race = std::get_if<Race>(&request)) attach(race->experiment);
  return request;
}

}  // namespace atomlens::protocol
