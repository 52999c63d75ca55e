// The share link: `#v1=` and the work's JSON, deflated, in base64url. Later releases must still read it.
import { parseWork, withoutRequests, type StoredWork, type Work } from "./work.js";

const VERSION = 1;
const LONGEST_FRAGMENT = 16_000;
/** Longer logs are not worth compressing only to find that they do not fit. */
const LONGEST_REQUESTS = 200_000;
const MOST_INFLATED_BYTES = 8 << 20;

async function encode(work: StoredWork): Promise<string> {
  const deflated = new Blob([JSON.stringify(work)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v${VERSION}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** A short link can inflate to a thousand times its size. */
function sizeLimit(): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_INFLATED_BYTES) throw new RangeError("the link holds too much");
      output.enqueue(chunk);
    },
  });
}

async function decode(base64url: string): Promise<StoredWork> {
  const binary = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return parseWork(await new Response(inflated.pipeThrough(sizeLimit())).json());
}

export async function writeLink(work: Work): Promise<{ fragment: string; hasRequests: boolean }> {
  if (work.requests.length <= LONGEST_REQUESTS) {
    const fragment = await encode(work);
    if (fragment.length <= LONGEST_FRAGMENT) return { fragment, hasRequests: true };
  }
  return { fragment: await encode(withoutRequests(work)), hasRequests: false };
}

/** The link's work, or a sentence that says why it cannot be opened. */
export async function readLink(fragment: string): Promise<StoredWork | string> {
  const [, version, payload = ""] = /^#v(\d{1,4})=(.*)$/.exec(fragment) ?? [];
  if (Number(version) > VERSION) {
    return `This link is in format ${version}, and needs a newer release of the playground.`;
  }
  return decode(payload).catch(() => "This link cannot be read: it may have been cut short or changed.");
}
