// Stands in for the browser's sound, so that a recording can be played without waiting it out.
// Time passes only in `controlledClock.runTo`.

// As seldom as a browser reports the position, so that no jump is made sooner than it could be.
const STEP_MS = 250;

let [position, isPlaying, elapsed] = [0, false, 0];
const played = [];
const duration = () => Number(document.getElementById("player").dataset.duration);
const fire = (type) => document.querySelector("audio").dispatchEvent(new Event(type));

function setPlaying(wanted) {
  if (isPlaying === wanted) return;
  isPlaying = wanted;
  fire(wanted ? "play" : "pause");
}

Object.defineProperties(HTMLAudioElement.prototype, {
  currentTime: { get: () => position / 1000, set: (seconds) => (position = Math.round(seconds * 1000)) },
  paused: { get: () => !isPlaying },
  ended: { get: () => position >= duration() },
  played: { get: () => ({ length: played.length, start: (at) => played[at][0] / 1000, end: (at) => played[at][1] / 1000 }) },
  play: { value: async () => setPlaying(true) },
  pause: {
    value() {
      // The voices' samples have a player of their own, which is not in the page.
      if (this.isConnected) setPlaying(false);
    },
  },
});

window.controlledClock = {
  /** Plays on to this position, or past it if the page jumps. Gives the time spent so far. */
  runTo(ms) {
    while (isPlaying && position < ms) {
      const next = Math.min(position + STEP_MS, ms, duration());
      if (played.at(-1)?.[1] === position) played.at(-1)[1] = next;
      else played.push([position, next]);
      elapsed += next - position;
      position = next;
      if (position >= duration()) setPlaying(false);
      else fire("timeupdate");
    }
    return elapsed;
  },
  hasPlayed: (start, end) => played.some(([from, to]) => from <= end && start <= to),
};
