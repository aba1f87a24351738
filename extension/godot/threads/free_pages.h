// Gives the pages that the allocator holds free back to the system.
#pragma once

namespace earshot::bridge {

// Call it on each thread that has allocated much. It takes milliseconds, and does something only with glibc.
void returnFreePages();

}  // namespace earshot::bridge
