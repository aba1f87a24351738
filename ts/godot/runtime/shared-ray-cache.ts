// Keeps the ray cache out of the messages between the two threads while both have it. It is most of what a tick copies.
import type { RayCache } from "../../acoustics/ray-cache.ts";

/** With no ray cache, it is the one that the last message had. */
export type Abridged<Message> = Omit<Message, "rayCache"> & { rayCache?: RayCache };

/** Each thread has one. Requests and replies alternate, but a tick that fails has no reply. */
export class SharedRayCache {
  private lastSent?: RayCache;
  /** Undefined once it has been answered, since the other thread may then have moved on. */
  private lastReceived?: RayCache;

  /** Both change the message that they are given. */
  send<Message extends { rayCache: RayCache }>(message: Message): Abridged<Message> {
    const abridged: Abridged<Message> = message;
    this.lastSent = message.rayCache;
    if (message.rayCache === this.lastReceived) abridged.rayCache = undefined;
    this.lastReceived = undefined;
    return abridged;
  }

  receive<Message extends { rayCache: RayCache }>(message: Abridged<Message>): Message {
    message.rayCache ??= this.lastSent;
    this.lastReceived = message.rayCache;
    return message as Message;
  }
}
