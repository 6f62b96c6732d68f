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

let database, underWay;
let latest = Promise.resolve();

// Safari freezes a page for its Back button, and the next page would wait on this one for ever.
addEventListener("pagehide", () => {
  try {
    underWay?.abort();
  } catch {
    // It was already ending.
  }
});

// One after another, so that a chunk that is still being read cannot outlive `forget`.
const inTurn = (step) => (latest = latest.then(step).catch(() => undefined));
const transact = (work) => inTurn(() => transactNow(work));

async function transactNow(work) {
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
    underWay = transaction;
    const found = await work(transaction.objectStore("takes"), transaction.objectStore("chunks"));
    await ended;
    return found;
  } catch {
    // Safari drops the connection while the screen is locked, so open another next time.
    database = undefined;
    return undefined;
  } finally {
    underWay = undefined;
  }
}

const chunksOf = (slot) => IDBKeyRange.bound([slot, 0], [slot, Infinity]);

function remove(takes, chunks, slot) {
  takes.delete(slot);
  chunks.delete(chunksOf(slot));
}

export const keep = (take) => transact((takes) => void takes.put(take));

// In a private window, Safari stores bytes and refuses a Blob. A chosen file may not fit in memory.
export const keepChunk = (slot, number, chunk) =>
  inTurn(async () => {
    const data = chunk instanceof File ? chunk : await chunk.arrayBuffer();
    await transactNow((_, chunks) => void chunks.put({ type: chunk.type, data }, [slot, number]));
  });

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
    // A take from before an upgrade has bare Blobs.
    const sound = new Blob(kept.map((chunk) => chunk.data ?? chunk), { type: kept[0]?.type });
    return take && sound.size ? { take, sound } : undefined;
  });
