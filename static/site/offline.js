/**
 * The service worker, by which a return visit needs no connection. Publishing puts a `SITE` before
 * this: its `pages`, its `files`, and those of them that are kept from the `first` visit. Every
 * file's name changes with its content, so what is kept is never out of date.
 */

const { scope } = self.registration;
const whole = (name) => new URL(name, scope).href;
const [files, pages] = [SITE.files, SITE.pages].map((names) => new Set(names.map(whole)));
/** The same for PAGE, PAGE/ and PAGE/index.html, in capitals or not. */
const plain = (url) => url.toLowerCase().replace(/\/(index\.html)?$/, "");
const opening = () => caches.open(`glassnet ${scope}`); // one host may have many sites

async function keepFirst() {
  const cache = await opening();
  const keep = async (url) => (await cache.match(url)) ?? cache.add(url);
  await Promise.all(SITE.first.map(whole).map(keep));
  const keepPage = async (url) => {
    const response = await fetch(url, { cache: "no-cache" });
    if (!response.ok) throw new Error(`the site gave status ${response.status} for ${url}`);
    // A copy, because a browser will not show a response that came by a redirect.
    await cache.put(url, new Response(await response.blob()));
  };
  await Promise.all([...pages].map(keepPage));
  await self.skipWaiting();
}

async function forgetTheRest() {
  const cache = await opening();
  const isStale = ({ url }) => !pages.has(url) && !files.has(url);
  await Promise.all((await cache.keys()).filter(isStale).map((request) => cache.delete(request)));
  await self.clients.claim();
}

async function file(event) {
  const cache = await opening();
  const kept = await cache.match(event.request, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(event.request);
  if (response.ok) event.waitUntil(cache.put(event.request, response.clone()).catch(() => {}));
  return response;
}

async function page({ request }, name) {
  try {
    return await fetch(request);
  } catch {
    return (await opening()).match(name);
  }
}

self.addEventListener("install", (event) => event.waitUntil(keepFirst()));
self.addEventListener("activate", (event) => event.waitUntil(forgetTheRest()));
self.addEventListener("fetch", (event) => {
  const url = event.request.url.split(/[?#]/)[0];
  const name = [...pages].find((each) => plain(each) === plain(url));
  if (files.has(url)) event.respondWith(file(event));
  else if (name) event.respondWith(page(event, name));
});
