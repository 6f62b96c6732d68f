// The picture, silent, kept in step with the sound that the models heard.

import { csrfToken } from "../csrf.js";

// About three frames. Correcting less than this would make the picture jerk.
const DRIFT_SECONDS = 0.12;
const POLL_MS = 2000;

export function followWithVideo(audio) {
  const video = document.getElementById("video");
  if (!video) return;

  function follow({ type }) {
    if (video.hidden) return;
    video.playbackRate = audio.playbackRate;
    const hasDrifted = Math.abs(video.currentTime - audio.currentTime) > DRIFT_SECONDS;
    if (type === "seeking" || (hasDrifted && !video.seeking)) video.currentTime = audio.currentTime;
    if (audio.paused) video.pause();
    else if (video.paused && !video.ended) video.play().catch(() => {});
  }
  for (const type of ["play", "pause", "seeking", "ratechange", "timeupdate"]) {
    audio.addEventListener(type, follow);
  }
  showWhenReady(video);
  video.addEventListener("loadedmetadata", follow);
}

function showWhenReady(video) {
  const { src, stateUrl } = document.getElementById("picture").dataset;
  const problem = document.getElementById("video-problem");
  const form = problem.querySelector("form");

  function hidePicture(isHidden) {
    video.hidden = isHidden;
    problem.hidden = !isHidden;
  }

  function show(state) {
    problem.querySelector("p").textContent = state.note;
    if (form) form.hidden = !state.may_ask;
    hidePicture(!state.is_ready);
    if (state.is_ready) video.src = `${src}?version=${state.version}`;
    if (state.is_coming) setTimeout(poll, POLL_MS);
  }

  async function poll() {
    try {
      const response = await fetch(stateUrl);
      // Signed out, or no longer allowed.
      if (response.redirected || [403, 404].includes(response.status)) return;
      show(await response.json());
    } catch {
      setTimeout(poll, POLL_MS);
    }
  }

  // Sent from here, so that whoever is at the desk stays there.
  form?.addEventListener("submit", async (event) => {
    event.preventDefault();
    form.hidden = true;
    const headers = { "X-CSRFToken": csrfToken(form) };
    await fetch(form.action, { method: "POST", headers, redirect: "manual" }).catch(() => {});
    poll();
  });
  // A browser that knows only the file's sound reports no error, and no width.
  video.addEventListener("loadedmetadata", () => hidePicture(!video.videoWidth));
  video.addEventListener("error", () => hidePicture(true));
  show(JSON.parse(document.getElementById("video-state").textContent));
}
