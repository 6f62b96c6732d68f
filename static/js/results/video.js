// The original's picture, silent, kept in step with the sound that the models heard.

// About three frames. Correcting less than this would make the picture jerk.
const DRIFT_SECONDS = 0.12;

export function followWithVideo(audio) {
  const video = document.getElementById("video");
  if (!video) return;

  function follow({ type }) {
    video.playbackRate = audio.playbackRate;
    const hasDrifted = Math.abs(video.currentTime - audio.currentTime) > DRIFT_SECONDS;
    if (type === "seeking" || (hasDrifted && !video.seeking)) video.currentTime = audio.currentTime;
    if (audio.paused) video.pause();
    else if (video.paused && !video.ended) video.play().catch(() => {});
  }
  for (const type of ["play", "pause", "seeking", "ratechange", "timeupdate"]) {
    audio.addEventListener(type, follow);
  }

  // A browser that knows only the file's sound reports no error, and no width.
  function checkPicture() {
    video.hidden = Boolean(video.error) || (video.readyState > 0 && !video.videoWidth);
    document.getElementById("video-problem").hidden = !video.hidden;
  }
  video.addEventListener("error", checkPicture);
  video.addEventListener("loadedmetadata", checkPicture);
  checkPicture();
}
