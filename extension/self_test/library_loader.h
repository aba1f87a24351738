// Loads the built library with no Godot, to check that the system accepts it.
#pragma once

#include <string>

namespace earshot::self_test {

// Loads, starts and unloads the library as Godot does. Returns the first of Godot's functions that it asks for.
std::string firstRequestOf(const char* libraryFile);

}  // namespace earshot::self_test
