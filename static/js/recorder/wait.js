// A pause before trying the server again.

// Ends early when the connection or the screen comes back.
export function wait(milliseconds) {
  const listening = new AbortController();
  return new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    addEventListener("online", resolve, { signal: listening.signal });
    document.addEventListener("visibilitychange", resolve, { signal: listening.signal });
  }).finally(() => listening.abort());
}
