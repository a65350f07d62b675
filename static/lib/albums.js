/** Keeps a visitor's pictures in IndexedDB. docs/architecture.md gives the format. */

import { remembered } from "./storage.js";

const [NAME, VERSION, STORE] = ["glassnet-pictures", 1, "kept"];
const MOST_ALBUMS = 8; // besides those of pinned runs
const unsaved = new Map(); // by digest, the albums for which storage was blocked or full
let opening;

/** A newer version's database fails to open, and so is left alone. */
function database() {
  opening ??= new Promise((resolve, reject) => {
    const request = indexedDB.open(NAME, VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      request.result.onversionchange = () => request.result.close();
      resolve(request.result);
    };
  });
  return opening;
}

/**
 * The value under a key, once any `change(value, store)` has replaced it. That is one transaction,
 * so no other tab can write in between. It rejects if storage is blocked or full.
 */
export async function stored(key, change) {
  const transaction = (await database()).transaction(STORE, change ? "readwrite" : "readonly");
  const store = transaction.objectStore(STORE);
  let value;
  store.get(key).onsuccess = ({ target: { result } }) => {
    value = change ? change(result, store) : result;
    if (change) store.put(value, key);
  };
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(value);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** The bytes of an album that was trained on, or undefined if this browser does not have them. */
export async function albumOf(digest) {
  return unsaved.get(digest) ?? stored(`album ${digest}`).catch(() => undefined);
}

/** Whether some album will be lost with this page. */
export const hasUnsavedAlbum = () => unsaved.size > 0;

/** Keep an album. The oldest that no pinned run needs make way. */
export async function keepAlbum(digest, bytes) {
  const pinned = remembered().pins.join();
  const add = (recent = [], store) => {
    const all = [...recent.filter((each) => each !== digest), digest];
    const old = all.slice(0, -MOST_ALBUMS).filter((each) => !pinned.includes(each));
    for (const each of old) store.delete(`album ${each}`);
    store.put(bytes, `album ${digest}`);
    return all.filter((each) => !old.includes(each));
  };
  unsaved.delete(digest);
  await stored("recent", add).catch(() => unsaved.set(digest, bytes));
}

export async function hasAlbums() {
  return hasUnsavedAlbum() || (await stored("recent").catch(() => []))?.length > 0;
}

export async function forgetAlbums() {
  const forget = (recent = [], store) => {
    for (const each of recent) store.delete(`album ${each}`);
    return [];
  };
  unsaved.clear();
  await stored("recent", forget).catch(() => {});
}
