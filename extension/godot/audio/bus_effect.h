// The AudioEffect through which Godot's mixer pulls one bus of the renderer, or writes into an inlet.
#pragma once

#include "godot/api/variant.h"
#include "godot/audio/inlet.h"
#include "godot/audio/mix.h"

namespace earshot::bridge {

// How many speaker pairs each of Godot's buses has.
int speakerPairs();

void registerBusEffect();
void unregisterBusEffect();

Variant makeBusEffect(std::shared_ptr<Mix> mix, int bus);
Variant makeInletEffect(std::shared_ptr<Inlet> inlet);

}  // namespace earshot::bridge
