// Sends a file part by part, and goes on from wherever the server says it has got to.

import { wait } from "../recorder/wait.js";

// A request that hangs, as they do when a phone changes network, is given up after this.
const PATIENCE_MS = 90_000;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 15_000;

const DEAD_LINK =
  "This link no longer works, so the recording was not sent. Ask for a new link, and open it in " +
  "this browser to send it.";
const NO_ROOM = "The clinic cannot take the recording just now. Please try again later.";
const UNREADABLE = "The file can no longer be read. Please choose it again.";

// Waiting will not mend it. If `isFinal`, neither will sending this file again.
export class Refusal extends Error {
  constructor(message, isFinal) {
    super(message);
    this.isFinal = isFinal;
  }
}

// The server's answer, or nothing if there was none worth acting on.
async function post(url, query, body) {
  const options = { method: "POST", body, signal: AbortSignal.timeout?.(PATIENCE_MS) };
  const response = await fetch(`${url}?${new URLSearchParams(query)}`, options).catch(() => null);
  if (response?.status === 404) throw new Refusal(DEAD_LINK, false);
  const answer = await response?.json().catch(() => undefined);
  if (answer?.problem) throw new Refusal(answer.problem, response.status === 422);
  if (response?.status === 507) throw new Refusal(NO_ROOM, false);
  return response?.ok ? answer : undefined;
}

async function read(sound, { received, part }) {
  try {
    return await sound.slice(received, received + part).arrayBuffer();
  } catch {
    throw new Refusal(UNREADABLE, true);
  }
}

// Resolves to the page to go on to, or to nothing if `signal` stopped it.
export async function send(url, key, sound, { onProgress, onWaiting, signal }) {
  const file = { key, size: sound.size };
  let [answer, waitMs] = [undefined, FIRST_WAIT_MS];
  while (!signal.aborted) {
    const hasMore = answer?.received < sound.size;
    answer = hasMore
      ? await post(url, { ...file, offset: answer.received }, await read(sound, answer))
      : await post(url, file);
    if (answer?.url) return answer.url;
    if (signal.aborted) break;
    if (answer) onProgress(answer.received / sound.size);
    else onWaiting();
    if (answer?.received < sound.size) waitMs = FIRST_WAIT_MS;
    else {
      await wait(waitMs);
      waitMs = Math.min(2 * waitMs, LONGEST_WAIT_MS);
    }
  }
  return undefined;
}

// Frees the room that a half-sent file holds. If this fails, the server purges it later.
export const abandon = (url, key, sound) =>
  post(url, { key, size: sound.size, abandon: 1 }).catch(() => null);
