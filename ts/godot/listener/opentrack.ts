// Receives OpenTrack's "UDP over network" output: six doubles, x, y and z in centimetres, then yaw, pitch and roll in degrees.
import { isFiniteVector, scale, type Vector, vector, ZERO } from "../../acoustics/math/vector.ts";
import { GodotError, PacketPeerUDP } from "../../bindings/generated/godot.ts";
import { warnOnce } from "../../bindings/log.ts";
import { SETTINGS } from "../../shared/settings-table.ts";

const LOOPBACK = "127.0.0.1";
const PACKET_BYTES = 48;
/**
 * After this long with no packet, the head faces ahead again. Chosen by hand: less would make it jump at each dropout.
 */
const LOST_AFTER_SECONDS = 1;

export class OpenTrack {
  private readonly peer = PacketPeerUDP.make();
  private last = { rotation: ZERO, seconds: -Infinity };

  constructor(readonly port: number) {
    if (this.peer.bind(port, LOOPBACK) !== GodotError.OK)
      warnOnce(
        `Earshot cannot listen for OpenTrack on port ${port}. Free it, or change ${SETTINGS.opentrack_port.path}.`,
      );
  }

  /** As `Node3D.rotation`. OpenTrack counts yaw and roll to the right, and pitch upwards. */
  rotationAt(seconds: number): Vector {
    while (this.peer.is_bound() && this.peer.get_available_packet_count() > 0) {
      const packet = this.peer.get_packet();
      if (packet.length !== PACKET_BYTES) continue;
      const [yaw, pitch, arrays] = new Float64Array(packet.buffer).subarray(3);
      const rotation = scale(vector(pitch, -yaw, -arrays), Math.PI / 180);
      if (isFiniteVector(rotation)) this.last = { rotation, seconds };
    }
    return seconds - this.last.seconds < LOST_AFTER_SECONDS ? this.last.rotation : ZERO;
  }

  close(): void {
    this.peer.close();
  }
}
