/**
 * The service worker, by which a return visit needs no connection. Publishing puts a `SITE` before
 * this: its `pages`, its `files`, and those of them that are kept from the `first` visit. Every
 * file's name changes with its content, so what is kept is never out of date.
 */

const { scope } = self.registration;
const whole = (name) => new URL(name, scope).href;
const [files, pages] = [SITE.files, SITE.pages].map((names) => new Set(names.map(whole)));
const opening = () => caches.open(`glassnet ${scope}`); // one host may have many sites

async function keepFirst() {
  const cache = await opening();
  const keep = async (url) => (await cache.match(url)) ?? cache.add(url);
  await Promise.all(SITE.first.map(whole).map(keep));
  await cache.add(new Request(scope, { cache: "no-cache" }));
  await self.skipWaiting();
}

async function forgetTheRest() {
  const cache = await opening();
  const isStale = ({ url }) => url !== scope && !files.has(url);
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

/** Any page can be shown by the first one's file, as long as its address has no final slash. */
async function page({ request }) {
  try {
    return await fetch(request);
  } catch {
    const url = new URL(request.url);
    const bare = url.pathname.replace(/\/(index\.html)?$/, "");
    if (bare === url.pathname || `${url.origin}${bare}/` === scope) {
      return (await opening()).match(scope, { ignoreVary: true });
    }
    return Response.redirect(url.origin + bare + url.search);
  }
}

self.addEventListener("install", (event) => event.waitUntil(keepFirst()));
self.addEventListener("activate", (event) => event.waitUntil(forgetTheRest()));
self.addEventListener("fetch", (event) => {
  const url = event.request.url.split(/[?#]/)[0];
  if (files.has(url)) event.respondWith(file(event));
  else if (pages.has(url)) event.respondWith(page(event));
});
