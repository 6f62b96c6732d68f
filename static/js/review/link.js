// The page's copy of the log, kept in step with the server's by one request at a time.
// Fires "news" when the log or what the server makes of it changes, and "state" for the rest.

import { csrfToken } from "../csrf.js";
import { Outbox } from "./outbox.js";

// How soon a colleague's edit shows, and how soon a failed request is tried again.
const POLL_MS = 2000;
const PATIENCE_MS = 20000;
const BATCH = 200;

function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(10));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function post(address, body, options) {
  const headers = { "X-CSRFToken": csrfToken(document.forms[0]) };
  return fetch(address, { method: "POST", body, headers, signal: AbortSignal.timeout(PATIENCE_MS), ...options });
}

/** A key press travels with the edits. The server puts the edits that it means in its place. */
const isPress = (edit) => "down_ms" in edit;

export class Link extends EventTarget {
  #address;
  #user;
  #saved = [];
  #timer;
  #isBusy = false;
  /** Nothing, "offline" or "denied". */
  trouble;
  /** Why the server last turned an edit away, if it just did. */
  refusal;

  constructor(address, user, news) {
    super();
    this.#address = address;
    this.#user = user;
    this.outbox = new Outbox(user, address);
    this.#take(news);
    this.#schedule();
    window.addEventListener("online", () => this.#exchange());
  }

  /** The saved edits in the server's order, and then this page's own that are on their way. */
  get log() {
    const own = this.outbox.edits.filter((edit) => !isPress(edit));
    return [...this.#saved, ...own.map((edit) => ({ ...edit, by: this.#user }))];
  }

  get hasUnplacedPress() {
    return this.outbox.edits.some(isPress);
  }

  get unsaved() {
    return this.outbox.edits.length;
  }

  send(fields) {
    const edit = { id: newId(), ...fields };
    this.outbox.add(edit);
    this.#exchange();
    return edit.id;
  }

  /** Resolves to whether everything is saved, as soon as it is or a request has failed. */
  async flushed() {
    while (this.unsaved) {
      this.#exchange();
      await new Promise((resolve) => this.addEventListener("state", resolve, { once: true }));
      if (this.trouble) return false;
    }
    return true;
  }

  async #exchange() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    let news;
    try {
      const response = await this.#request(this.outbox.edits.slice(0, BATCH));
      const isDenied = response.redirected || [403, 404].includes(response.status);
      if (response.ok && !isDenied) news = await response.json();
      this.trouble = isDenied ? "denied" : news ? undefined : "offline";
    } catch {
      this.trouble = "offline";
    }
    this.#isBusy = false;
    if (news?.readings) this.#take(news);
    this.dispatchEvent(new Event("state"));
    this.#schedule();
  }

  #request(edits) {
    const fields = new URLSearchParams({ after: this.#saved.length });
    if (!edits.length) return fetch(`${this.#address}?${fields}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    fields.set("edits", JSON.stringify(edits));
    return post(this.#address, fields);
  }

  #take(news) {
    this.news = news;
    this.refusal = this.outbox.edits.map((edit) => !isPress(edit) && news.refused[edit.id]).find(Boolean);
    this.#saved = this.#saved.concat(news.log);
    this.outbox.settle(new Set([...news.log.map(({ id }) => id), ...Object.keys(news.refused)]));
    this.dispatchEvent(new Event("news"));
  }

  #schedule() {
    clearTimeout(this.#timer);
    const poll = () => (document.hidden && !this.unsaved ? this.#schedule() : this.#exchange());
    this.#timer = setTimeout(poll, this.unsaved && !this.trouble ? 0 : POLL_MS);
  }
}
