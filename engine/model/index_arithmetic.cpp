#include "model/index_arithmetic.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "experiment/indices.h"

namespace atomlens::model {
namespace {

using Operator = IndexExpression::Operator;

constexpr double kMixInstructions = 8;
constexpr double kZipfInstructions = 10;
constexpr double kDivisionInstructions = 18;  // there is no integer divider

// Values of i at which an expression that depends on it will show that.
std::vector<std::uint32_t> tellingOperations(const Experiment& experiment) {
  std::vector<std::uint32_t> operations;
  for (std::uint32_t k = 0; k < 128; ++k) {
    operations.insert(operations.end(), {k, mixBits(k), (1U << (k % 32)) - k / 32, ~k});
  }
  if (const auto formula = formulaOf(experiment)) {
    for (const IndexExpression::Step& step : formula->steps()) {
      if (step.literal > 128 && operations.size() < 1024) operations.push_back(step.literal);
    }
  }
  return operations;
}

// A division by a constant is a multiplication and a shift; a remainder multiplies back.
double divisionInstructions(Operator op, std::optional<std::uint32_t> divisor) {
  if (!divisor) return kDivisionInstructions;
  if (std::has_single_bit(*divisor)) return 1;
  return op == Operator::Divide ? 2 : 3;
}

bool isBitwise(Operator op) {
  return op == Operator::BitAnd || op == Operator::BitOr || op == Operator::BitXor;
}

// One instruction does two bitwise operations, or a product and a sum.
bool fuses(Operator inner, Operator outer) {
  if (isBitwise(outer)) return isBitwise(inner);
  return outer == Operator::Add && (inner == Operator::Multiply || inner == Operator::ShiftLeft);
}

// Counts each distinct subexpression once, as a compiler computes it once.
double formulaInstructions(const IndexExpression& formula) {
  struct Value {
    std::uint32_t fingerprint;
    bool varies;
    std::optional<std::uint32_t> literal;
    Operator fusable = Operator::Literal;  // its instruction, while that has room for more
  };
  std::vector<Value> stack;
  std::vector<std::uint32_t> computed;
  double instructions = 0;
  for (const IndexExpression::Step& step : formula.steps()) {
    const auto operands = stack.end() - IndexExpression::arity(step.op);
    Value value{mixBits(mixBits(step.literal) + static_cast<std::uint32_t>(step.op) + 1),
                step.op == Operator::Variable};
    if (step.op == Operator::Literal) value.literal = step.literal;
    for (auto operand = operands; operand != stack.end(); ++operand) {
      value.fingerprint = mixBits(value.fingerprint * 31 + operand->fingerprint);
      value.varies |= operand->varies;
    }
    if (value.varies && operands != stack.end() &&
        std::ranges::find(computed, value.fingerprint) == computed.end()) {
      computed.push_back(value.fingerprint);
      const bool divides = step.op == Operator::Divide || step.op == Operator::Remainder;
      const auto takesThis = [&](const Value& inner) { return fuses(inner.fusable, step.op); };
      if (std::none_of(operands, stack.end(), takesThis)) {
        instructions += divides ? divisionInstructions(step.op, stack.back().literal) : 1;
        value.fusable = step.op;
      }
    }
    stack.erase(operands, stack.end());
    stack.push_back(value);
  }
  return instructions;
}

double targetInstructions(const Experiment& experiment) {
  double instructions = divisionInstructions(Operator::Remainder, targetsOf(experiment));
  if (experiment.opaque) instructions += 1;
  if (const auto formula = formulaOf(experiment)) {
    const bool masksMerge = instructions == 1 && isBitwise(formula->steps().back().op);
    return formulaInstructions(*formula) + (masksMerge ? 0 : instructions);
  }
  if (experiment.keys) return instructions + 2;  // an address and a load
  return instructions + kMixInstructions +
         (experiment.pattern == Pattern::Skewed ? kZipfInstructions : 0);
}

}  // namespace

bool isVisiblyUniform(const Experiment& experiment) {
  if (experiment.opaque || hasRows(experiment)) return false;
  if (targetsOf(experiment) == 1) return true;
  if (!formulaOf(experiment)) return false;
  std::vector<std::uint32_t> elements = tellingOperations(experiment);
  Indices(experiment).elementsAt(elements);
  return std::ranges::adjacent_find(elements, std::not_equal_to()) == elements.end();
}

// A loaded operand follows the index before it is taken modulo the table's size.
bool operandIsUniform(Experiment experiment) {
  const Operand::Kind kind = experiment.operand.kind;
  if (kind != Operand::Kind::Loaded) return kind == Operand::Kind::Literal;
  experiment.targets = countOf(experiment);
  return isVisiblyUniform(experiment);
}

double indexInstructions(const Experiment& experiment) {
  if (!hasRows(experiment)) return targetInstructions(experiment);
  // j / width, what that leaves of j, and the row's start plus that.
  return targetInstructions(experiment) + divisionInstructions(Operator::Divide, experiment.width) +
         2;
}

}  // namespace atomlens::model
