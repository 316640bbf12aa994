// One try at uploading a file, and why it failed.

import { fetchAPI, Refusal } from "./api.js";

/** @import { HubFile } from "./types.js" */

// The system takes megabytes ahead of a slow connection, so a healthy upload can seem silent for long.
const SILENCE_MS = 120_000;
const SIZE_HEADER = "Wigwag-Upload-Size";
const TOO_LARGE = 413;

const PROXY_REFUSED = "A proxy in front of the hub refused this file as too large. Raise the proxy's limit on request bodies, or send a smaller file.";
const UNREADABLE = "This browser can no longer read the file. Remove it, and attach it again.";
const BROKE_OFF = "The upload broke off. Check your connection and try again.";

/** @typedef {{signal: AbortSignal, onProgress: (sent: number) => void}} Control */

/**
 * Resolves to the hub's copy, or rejects with a message fit to show.
 * @param {string} name
 * @param {Blob | undefined} bytes
 * @param {Control} control
 * @returns {Promise<HubFile>}
 */
export async function uploadOnce(name, bytes, control) {
  if (!bytes) throw new Refusal(400, { code: "unreadable", message: UNREADABLE });
  const path = `/files?${new URLSearchParams({ name })}`;
  try {
    const response = await fetchAPI(path, {}, (address, { headers }) => postWithProgress(address, new Headers(headers), bytes, control));
    return await response.json();
  } catch (error) {
    if (error instanceof Refusal || control.signal.aborted) throw error;
    throw await whyItBrokeOff(path, bytes.size);
  }
}

/**
 * The hub refuses a file that does not fit before it has read it, and a browser that is
 * still sending may see only a broken connection. So this asks again, with the size alone.
 * @param {string} path
 * @param {number} size
 * @returns {Promise<unknown>}
 */
async function whyItBrokeOff(path, size) {
  const options = { method: "POST", headers: { [SIZE_HEADER]: String(size) }, signal: AbortSignal.timeout(SILENCE_MS) };
  const answer = await fetchAPI(path, options).catch((error) => error);
  // A file that fits is refused too, since its bytes are missing.
  const fits = answer instanceof Refusal && answer.status === 400;
  return fits ? new Error(BROKE_OFF) : answer;
}

/**
 * Stands in for fetch, which does not tell how much it has sent.
 * @param {string} address
 * @param {Headers} headers
 * @param {Blob} bytes
 * @param {Control} control
 * @returns {Promise<Response>}
 */
function postWithProgress(address, headers, bytes, { signal, onProgress }) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    let silence = setTimeout(abort, SILENCE_MS);
    signal.addEventListener("abort", abort);
    request.upload.onprogress = ({ loaded }) => {
      clearTimeout(silence);
      silence = setTimeout(abort, SILENCE_MS);
      onProgress(loaded);
    };
    request.onloadend = () => {
      clearTimeout(silence);
      if (request.status) resolve(responseOf(request));
      else reject(new Error("The connection broke."));
    };
    request.open("POST", address);
    headers.forEach((value, name) => request.setRequestHeader(name, value));
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.send(bytes);
  });
}

/** @param {XMLHttpRequest} request @returns {Response} */
function responseOf(request) {
  const { status, responseText } = request;
  const isJSON = request.getResponseHeader("Content-Type")?.startsWith("application/json");
  // Without this it would pass for an outage, and be sent again and again.
  if (status === TOO_LARGE && !isJSON) return Response.json({ error: { code: "too_large", message: PROXY_REFUSED } }, { status });
  return new Response(responseText || null, { status });
}
