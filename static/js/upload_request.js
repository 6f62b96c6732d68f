// Sends one sample from the upload form, and says in words what came of it.

import { csrfToken } from "./csrf.js";

const SIGNED_OUT = "You are signed out. Sign in from another tab, then press Analyse again.";
const DROPPED = "The upload did not get through. Check the connection, then press Analyse again.";
const NOT_STORED = "The server could not store this sample. Its disk may be full.";

const endpoint = location.origin + location.pathname;

function outcomeOf({ status, response, responseURL }, form) {
  if (response?.url || response?.errors) return response;
  if (status === 409) {
    // Once they have been told, pressing again sends it afresh.
    form.elements.form_key.value += "+";
    return { problem: response.problem };
  }
  if (status === 413 || status === 400) return { errors: { file: ["This sample is too large to send."] } };
  return { problem: status === 403 || responseURL !== endpoint ? SIGNED_OUT : NOT_STORED };
}

/** Gives { url }, or { errors, earlier } for a refusal, or { problem } for what another try may mend. */
export function sendSample(form, data, onProgress) {
  data.set("csrfmiddlewaretoken", csrfToken(form));
  return new Promise((resolve) => {
    // fetch() reports no progress of an upload.
    const request = new XMLHttpRequest();
    request.open("POST", endpoint);
    request.setRequestHeader("Accept", "application/json");
    request.responseType = "json";
    request.upload.addEventListener("progress", ({ loaded, total }) => onProgress(loaded / total));
    request.addEventListener("load", () => resolve(outcomeOf(request, form)));
    request.addEventListener("error", () => resolve({ problem: DROPPED }));
    onProgress(0);
    request.send(data);
  });
}
