// Edits that the server has not yet confirmed. They wait in the browser's storage, one to a key,
// so that they outlive a reload and two tabs never overwrite each other's.

const prefixOf = (user, address) => `hearken:${user}:${address}`;

function storedKeys(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix)).sort();
  } catch {
    return [];
  }
}

export function hasUnsent(user, address) {
  return storedKeys(prefixOf(user, address)).length > 0;
}

export class Outbox {
  #prefix;
  #waiting = new Map();
  #stamp = 0;
  /** False once the browser has refused to store an edit, which then lives only in this page. */
  isDurable = true;

  constructor(user, address) {
    this.#prefix = prefixOf(user, address);
    for (const key of storedKeys(this.#prefix)) {
      this.#waiting.set(key, JSON.parse(localStorage.getItem(key)));
      this.#stamp = parseInt(key.slice(this.#prefix.length), 10);
    }
  }

  get edits() {
    return [...this.#waiting.values()];
  }

  add(edit) {
    this.#stamp = Math.max(Date.now(), this.#stamp + 1);
    const key = `${this.#prefix}${this.#stamp}:${edit.id}`;
    this.#waiting.set(key, edit);
    this.#store(() => localStorage.setItem(key, JSON.stringify(edit)));
  }

  settle(ids) {
    for (const [key, { id }] of this.#waiting) {
      if (!ids.has(id)) continue;
      this.#waiting.delete(key);
      this.#store(() => localStorage.removeItem(key));
    }
  }

  #store(write) {
    try {
      write();
    } catch {
      this.isDurable = false;
    }
  }
}
