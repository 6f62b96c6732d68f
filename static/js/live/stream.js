// Sends a take while it grows, and goes on from wherever the server says it has got to.

import { terms } from "../terms.js";
import { csrfToken } from "../csrf.js";
import { wait } from "../recorder/wait.js";

// Time enough for the largest piece on a poor connection.
const PATIENCE_MS = 20_000;
// With no new sound, as while paused, the server is still told that the page is there.
const QUIET_MS = 600;
const RETRY_MS = 1000;

const GONE = `This recording, or its ${terms.patient}, has been removed from the server.`;
const UNREACHABLE = "The server cannot be reached.";
const SIGNED_OUT = "You are signed out, or the screen is locked. Sign in from another tab.";
const TROUBLES = { 403: SIGNED_OUT, 507: "The server’s disk is full." };

// Waiting will not mend it.
export class Refusal extends Error {}

export class Stream {
  #url;
  #partBytes;
  #chunks;
  #received = 0;
  #wake = () => {};
  // Until the server has said what it has, sound might be sent for nothing.
  #isInStep = false;

  constructor({ url, partBytes }, chunks = []) {
    [this.#url, this.#partBytes, this.#chunks] = [url, Number(partBytes), chunks];
  }

  get sound() {
    return new Blob(this.#chunks, { type: this.#chunks[0]?.type });
  }

  add(chunk) {
    this.#chunks.push(chunk);
    this.hurry();
  }

  hurry() {
    this.#wake();
  }

  // `report` gives the take as it stands. Resolves to the server's last answer, once it has all
  // the sound of a take that is no longer live.
  async send(report, { onAnswer, onTrouble }) {
    for (;;) {
      const [take, sound] = [report(), this.sound];
      const { answer, trouble } = await this.#post(take, sound);
      this.#isInStep = Boolean(answer);
      if (!answer) {
        onTrouble(trouble);
        await wait(RETRY_MS);
        continue;
      }
      this.#received = answer.received;
      onAnswer(answer);
      if (!take.isLive && answer.received >= sound.size) return answer;
      if (answer.received >= this.sound.size && report().isLive) await this.#rest();
    }
  }

  #rest() {
    return new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, QUIET_MS);
    });
  }

  async #post({ key, lengthMs, activity, taps, isLive, isStopped }, sound) {
    const body = new FormData();
    const fields = { key, activity, offset: this.#received, length_ms: lengthMs, is_live: isLive };
    for (const [name, value] of Object.entries(fields)) body.set(name, value);
    body.set("taps", taps.map((tap) => tap.join("-")).join(" "));
    if (isStopped) body.set("size", sound.size);
    const piece = sound.slice(this.#received, this.#received + this.#partBytes);
    if (this.#isInStep && piece.size) body.set("sound", piece);
    const headers = { Accept: "application/json", "X-CSRFToken": csrfToken(document.forms[0]) };
    const options = { method: "POST", body, headers, signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await fetch(this.#url, options).catch(() => null);
    if (response?.redirected) return { trouble: SIGNED_OUT };
    if (response?.status === 404) throw new Refusal(GONE);
    const answer = await response?.json().catch(() => undefined);
    if ([409, 422].includes(response?.status)) throw new Refusal(answer?.problem);
    return response?.ok && answer ? { answer } : { trouble: TROUBLES[response?.status] ?? UNREACHABLE };
  }
}
