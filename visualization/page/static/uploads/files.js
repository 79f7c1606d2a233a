// Uploads. The browser keeps the latest few, so that a reload or a restarted server loses none.

const FILES_KEPT = 8;

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openStore(mode) {
  const opening = indexedDB.open("belief-samples");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "digest" });
  return (await done(opening)).transaction("files", mode).objectStore("files");
}

// The digest by which Python knows the file from now on.
export async function upload(lab, file) {
  const digest = await send(lab, file.name, file);
  // A copy, because the browser would lose a file that is later moved or edited.
  const blob = new Blob([await file.arrayBuffer()]);
  const store = await openStore("readwrite");
  store.put({ digest, name: file.name, blob, time: Date.now() });
  const kept = (await done(store.getAll())).sort((one, other) => other.time - one.time);
  kept.slice(FILES_KEPT).forEach((old) => store.delete(old.digest));
  return digest;
}

export async function resend(lab, digest) {
  const kept = await done((await openStore("readonly")).get(digest));
  return kept && send(lab, kept.name, kept.blob);
}

async function send({ connection, catalogue }, name, blob) {
  const { piece_bytes: step } = catalogue.limits;
  for (let offset = 0; ; offset += step) {
    const piece = await blob.slice(offset, offset + step).arrayBuffer();
    const request = { do: "upload", name, size: blob.size, offset };
    const { digest } = await connection.ask(request, piece.byteLength ? [piece] : []);
    if (digest) return digest;
  }
}
