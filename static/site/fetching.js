/** Fetches the site's own files, which are compressed whatever the host does. */

/**
 * A file's bytes. One whose name ends in .bin is unpacked.
 * @param {(bytes: number) => void} onPiece told of each piece as it comes
 */
export async function fetchFile(url, onPiece = () => {}) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the site gave status ${response.status} for ${url}`);
  const transform = (piece, controller) => {
    onPiece(piece.length);
    controller.enqueue(piece);
  };
  let body = response.body.pipeThrough(new TransformStream({ transform }));
  if (String(url).endsWith(".bin")) body = body.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(body).arrayBuffer());
}
