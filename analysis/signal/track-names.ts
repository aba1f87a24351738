// The names that a field recorder gives its channels, from a WAV file's iXML chunk.

const MAX_CHUNK_BYTES = 2 ** 20;
const MAX_NAME_LENGTH = 80;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

function textOf(element: string, xml: string): string | undefined {
  const text = xml.match(new RegExp(`<${element}>([^<]*)</`))?.[1];
  return text?.replace(/&(amp|lt|gt|quot|apos);/g, (_, name) => ENTITIES[name]).trim();
}

/** `null` for a channel with no name. */
export function trackNames(ixml: Uint8Array | undefined, channelCount: number): (string | null)[] {
  const names: (string | null)[] = Array(channelCount).fill(null);
  const tracks = new TextDecoder().decode(ixml?.subarray(0, MAX_CHUNK_BYTES)).split("<TRACK>").slice(1);
  for (const [position, track] of tracks.entries()) {
    const channel = Number(textOf("INTERLEAVE_INDEX", track) ?? position + 1) - 1;
    if (channel in names) names[channel] = textOf("NAME", track)?.slice(0, MAX_NAME_LENGTH) || null;
  }
  return names;
}
