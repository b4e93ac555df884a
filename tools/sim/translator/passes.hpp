// What is done to a graph between its lowering and the engine, in this order.
#pragma once

#include "graph.hpp"

namespace gpulab::sim::translator {

// Drops and joins blocks, gives each loop one way back, and finds the dominators.
void tidy_control_flow(Graph& graph);
bool dominates(const Block* a, const Block* b);

// Turns into values the local variables whose addresses serve only to load and store them.
void promote_locals(Graph& graph);

// Drops the accesses and the checks that add nothing, and marks those that a GPU would not make.
void prune_effects(Graph& graph);

// Says what the function can write, and which loads of shared memory cannot race.
void find_sharing(Graph& graph, Function& function);

// Marks the atomics that hand out the jobs of a queue.
void find_tickets(Graph& graph);

void emit(Graph& graph, Function& function);

Roots roots_of(Graph& graph, Node* address);

// Sets each node's `uses`, counting only users that an effect needs. Returns those nodes, inputs first but for phis.
std::vector<Node*> count_uses(Graph& graph);

}  // namespace gpulab::sim::translator
