// Lowers the priority of Earshot's own threads.
#pragma once

namespace earshot::bridge {

// Makes the calling thread give way to the game's. Otherwise, waking it can take the core from the thread that did.
void runInBackground(int niceness);

}  // namespace earshot::bridge
