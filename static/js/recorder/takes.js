// Keeps a recording in the browser, from its first second until the server has it.
//
// A take is { slot, key, at } and what its page adds. Its sound is kept beside it in chunks.
// Where the browser refuses storage, each function does nothing, and the page goes on from memory.

// A phone may be shared, so what was never sent does not stay for ever.
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database;

async function transact(work) {
  try {
    database ??= result(
      Object.assign(indexedDB.open("hearken-takes"), {
        onupgradeneeded({ target }) {
          target.result.createObjectStore("takes", { keyPath: "slot" });
          target.result.createObjectStore("chunks");
        },
      }),
    );
    const transaction = (await database).transaction(["takes", "chunks"], "readwrite");
    const ended = new Promise((resolve) => (transaction.oncomplete = transaction.onabort = resolve));
    const found = await work(transaction.objectStore("takes"), transaction.objectStore("chunks"));
    await ended;
    return found;
  } catch {
    // Safari drops the connection while the screen is locked, so open another next time.
    database = undefined;
    return undefined;
  }
}

const chunksOf = (slot) => IDBKeyRange.bound([slot, 0], [slot, Infinity]);

function remove(takes, chunks, slot) {
  takes.delete(slot);
  chunks.delete(chunksOf(slot));
}

export const keep = (take) => transact((takes) => void takes.put(take));

export const keepChunk = (slot, number, chunk) =>
  transact((_, chunks) => void chunks.put(chunk, [slot, number]));

export const forget = (slot) => transact((takes, chunks) => remove(takes, chunks, slot));

// What was kept for this slot, as { take, sound }, if anything was.
export const recall = (slot) =>
  transact(async (takes, chunks) => {
    for (const take of await result(takes.getAll())) {
      if (Date.now() - take.at > KEPT_MS) remove(takes, chunks, take.slot);
    }
    const take = await result(takes.get(slot));
    // A chunk that could not be stored leaves a gap, and what follows it would not play.
    const numbers = await result(chunks.getAllKeys(chunksOf(slot)));
    const all = await result(chunks.getAll(chunksOf(slot)));
    const kept = all.filter((_, place) => numbers[place][1] === place);
    const sound = new Blob(kept, { type: kept[0]?.type });
    return take && sound.size ? { take, sound } : undefined;
  });
